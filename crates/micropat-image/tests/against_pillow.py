"""Check that every image in a zip archive gives the pixels that Pillow shows.

    python crates/micropat-image/tests/against_pillow.py formats.zip

Needs Pillow, numpy and cargo. Fails if any image differs or is refused.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

Floats = NDArray[np.float64]

TO_RGB = np.array([[1, 0, 1.402], [1, -0.344136, -0.714136], [1, 1.772, 0]])
TO_LUMA = np.array([0.299, 0.587, 0.114])
DEEP_MODES = {"I", "I;16", "I;16B", "F"}

# In levels of 255: the largest error in luma, and the mean error in RGB.
# Rounding to YCbCr costs under a level, and Pillow cuts 16-bit colour to 8 bits.
LOSSLESS = (1.6, 1.0)
# JPEG decoders differ in their inverse transform and in how they enlarge chroma.
LOSSY = (6.0, 1.5)


def build() -> str:
    """Build the `planes` example and return its path."""
    command = ["cargo", "build", "--workspace", "--example", "planes"]
    command += ["--message-format", "json-render-diagnostics"]
    output = subprocess.check_output(command, cwd=Path(__file__).parent, text=True)
    paths = (json.loads(line).get("executable") for line in output.splitlines())
    return str(next(filter(None, paths)))


def ours(program: str, path: Path, scratch: Path) -> tuple[Floats, float]:
    """Return rows x columns x (Y, Cb, Cr) with chroma around zero, and white."""
    result = subprocess.run([program, path, scratch], capture_output=True, text=True, check=True)
    width, height, white, neutral = map(float, result.stdout.split())
    planes = np.fromfile(scratch, "<f4").reshape(-1, int(height), int(width))
    pixels = np.zeros((int(height), int(width), 3))
    pixels[..., : len(planes)] = planes.transpose(1, 2, 0)
    pixels[..., 1 : len(planes)] -= neutral
    return pixels, white


def shown(image: Image.Image) -> Floats:
    """Return the RGB that Pillow shows on white."""
    rgba = np.asarray(image.convert("RGBA"), dtype=np.float64)
    alpha = rgba[..., 3:] / 255
    return rgba[..., :3] * alpha + 255 * (1 - alpha)


def fault(image: Image.Image, pixels: Floats, white: float) -> str | None:
    """Say how our pixels differ from Pillow's, if they do."""
    lossy = image.format in {"JPEG", "MPO"} or image.info.get("compression") == "jpeg"
    image = ImageOps.exif_transpose(image)
    if pixels.shape[1::-1] != image.size:
        return f"size {pixels.shape[1::-1]}, not {image.size}"
    if image.mode in DEEP_MODES:
        grey = np.asarray(image, dtype=np.float64)
        if "transparency" in image.info:
            grey = np.where(grey == image.info["transparency"], 65535, grey)
        # A deep copy of an 8-bit picture comes back as that picture.
        steps = (1, 256, 257, 1 / 255) if white == 255 else (1,)
        same = any(np.allclose(pixels[..., 0] * s, grey, 1e-6, 0) for s in steps)
        return None if same else "deep samples differ"

    expected = shown(image)
    # A JPEG can store colours that RGB cannot show.
    rgb = np.clip(pixels * (255 / white) @ TO_RGB.T, 0, 255)
    luma_error = np.abs((rgb - expected) @ TO_LUMA).max()
    rgb_error = np.abs(rgb - expected).mean()
    luma_limit, rgb_limit = LOSSY if lossy else LOSSLESS
    if luma_error > luma_limit or rgb_error > rgb_limit:
        return f"luma is off by up to {luma_error:.1f}, RGB by {rgb_error:.2f}"
    return None


def misread_by_pillow(image: Image.Image) -> bool:
    """Pillow loses the alpha of a grey TIFF that keeps it in a plane of its own."""
    planar = image.getexif().get(ExifTags.Base.PlanarConfiguration) == 2
    return planar and image.mode in {"LA", "La"}


def main() -> int:
    """Compare every image in the archive, and return the exit status."""
    parser = argparse.ArgumentParser(description="Compare decoding with Pillow's.")
    parser.add_argument("archive", type=Path)
    archive = parser.parse_args().archive
    program = build()
    checked = failed = 0
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(archive) as files:
        files.extractall(folder)
        for path in sorted(filter(Path.is_file, Path(folder).rglob("*"))):
            try:
                with Image.open(path) as image:
                    pixels, white = ours(program, path, Path(folder, "out"))
                    if misread_by_pillow(image):
                        print(f"{path.name}: read, but Pillow is no reference for it")
                        continue
                    problem = fault(image, pixels, white)
            except UnidentifiedImageError:
                continue
            except subprocess.CalledProcessError as error:
                problem = f"refused: {error.stderr.strip()}"
            checked += 1
            if problem:
                failed += 1
                print(f"{path.relative_to(folder)}: {problem}")
    print(f"{checked - failed} of {checked} images agree with Pillow")
    return int(failed > 0 or checked == 0)


if __name__ == "__main__":
    sys.exit(main())
