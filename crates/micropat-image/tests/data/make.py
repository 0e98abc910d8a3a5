"""Write the folders `colour`, `deep` and `bilevel`.

Needs numpy, Pillow, tifffile, imagecodecs, and `tiffcp` and `cjpeg` on the path.
"""

import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from tifffile import imwrite


def tiffcp(name: str, options: str) -> None:
    """Save `expected.png` through libtiff."""
    Image.open(Path(name).with_name("expected.png")).save("plain.tif")
    subprocess.run(["tiffcp", *options.split(), "plain.tif", name], check=True)
    Path("plain.tif").unlink()


os.chdir(Path(__file__).parent)
y, x = np.mgrid[:21, :37]
rgb = np.dstack([40 + 4 * x, 50 + 6 * y, 200 - 2 * (x + y)]).astype(np.uint8)
deep = (1001 + 997 * x + 613 * y).astype(np.uint16)
for folder, pixels in {"colour": rgb, "deep": deep, "bilevel": (x * y + x) % 23 < 9}.items():
    Path(folder).mkdir(exist_ok=True)
    Image.fromarray(pixels).save(f"{folder}/expected.png")

tile = (16, 16)
five = np.dstack([rgb, 255 - rgb[..., :2]])
extra = {"photometric": "rgb", "extrasamples": [0, 0], "predictor": True}
imwrite("colour/extra-channels.tif", five, compression="zlib", tile=tile, **extra)
imwrite("colour/jpeg-tiles.tif", rgb, compression="jpeg", tile=(32, 32), bigtiff=True)
tiffcp("colour/jpeg-tables.tif", "-c jpeg:95 -r 16")
tiffcp("colour/jpeg-planar.tif", "-c jpeg:r:95 -p separate -r 16")
tiffcp("colour/zstd-planar.tif", "-c zstd:2 -p separate -r 8")
tiffcp("colour/packbits.tif", "-c packbits -t -w 16 -l 32")
Image.fromarray(rgb).save("colour/progressive.jpg", quality=95, progressive=True)
Image.fromarray(rgb).save("colour/restarts.jpg", quality=95, restart_marker_blocks=2)
Image.fromarray(rgb).save("colour/both.jpg", quality=95, progressive=True, restart_marker_blocks=2)
ppm = b"P6 37 21 255 " + rgb.tobytes()
cjpeg = ["cjpeg", "-quality", "98", "-sample", "1x1,2x2,2x2", "-outfile", "colour/coarse-luma.jpg"]
subprocess.run(cjpeg, input=ppm, check=True)

tiffcp("deep/lzw-big-endian.tif", "-c lzw:2 -B -8 -t -w 32 -l 16")
imwrite("deep/negative.tif", ~deep, photometric="miniswhite", compression="zstd", predictor=True)
imwrite("deep/i32.tif", deep.astype(">i4"), compression="zlib", predictor=True, rowsperstrip=8)
imwrite("deep/f32.tif", deep.astype("<f4"), compression="zlib", predictor=True, tile=tile)
imwrite("deep/f64.tif", deep.astype(">f8"), compression="lzw", predictor=True)

tiffcp("bilevel/group-3-reversed.tif", "-c g3:2d:fill -f lsb2msb -r 8")
tiffcp("bilevel/group-4-tiles.tif", "-c g4 -t -w 16 -l 16")
Image.open("bilevel/expected.png").save("bilevel/huffman.tif", compression="tiff_ccitt")
