"""Images and labels as other libraries hand them over."""

import csv
import os

import numpy as np
import pytest
from PIL import Image
from skimage import data

from micropat import Describer, Index, evaluate, list_images


def reader(frames):
    buffer = np.empty_like(frames[0])
    for frame in frames:
        buffer[:] = frame
        yield buffer


def test_a_reused_buffer_gives_each_frame_its_row(textures, tmp_path):
    frames = textures[0][::4]
    assert np.array_equal(
        Describer("lbp").transform(reader(frames)), Describer("lbp").transform(frames)
    )
    assert np.array_equal(
        Describer().fit_transform(reader(frames)), Describer().fit_transform(frames)
    )
    index = Index(tmp_path / "i", "lbp")
    index.add(reader(frames))
    assert [found.hits[0].number for found in index.search(frames, 1)] == list(range(len(frames)))


@pytest.mark.parametrize(
    "mode", ["1", "L", "P", "PA", "CMYK", "YCbCr", "HSV", "LAB", "RGBX", "RGBA"]
)
def test_a_pil_image_of_any_mode_is_its_colours(mode):
    image = Image.fromarray(data.astronaut()[:90, 200:300]).convert(mode)
    ours, rgb = Describer().transform([image, np.asarray(image.convert("RGB"))])
    assert np.array_equal(ours, rgb)


@pytest.mark.parametrize("kind", [np.int32, np.int64, np.uint32])
def test_wide_integers_give_what_uint16_gives(photo, kind):
    frames = np.stack([photo.astype(np.uint16) * 250, photo])
    for describer in Describer("texture"), Describer("texture:white=65535"):
        assert np.array_equal(describer.transform(frames.astype(kind)), describer.transform(frames))


def test_a_number_is_one_label_whatever_its_type(textures, tmp_path):
    index = Index(tmp_path / "i", "lbp")
    index.add(textures[0][:2], [2, 2.5])
    index.add(textures[0][2:4], np.array([2.0, 2.0], np.float32))
    assert index.info()["images_by_label"] == {"2": 3, "2.5": 1}
    assert index.remove(labels=2.0) == 3


def test_labels_may_be_called_y(textures):
    images, labels = textures
    assert np.array_equal(
        Describer("face").fit_transform(images, y=labels),
        Describer("face").fit(images, labels).transform(images),
    )


def test_removing_nothing_is_an_error(folder, tmp_path):
    index = Index(tmp_path / "i", "lbp")
    index.add(folder)
    for name in {"labels": "nobody"}, {"paths": "nothing.png"}:
        with pytest.raises(ValueError, match="has no image of no"):
            index.remove(**name)


def test_an_open_index_follows_a_file_that_is_replaced(folder, tmp_path):
    index, other = Index(tmp_path / "i", "lbp"), Index(tmp_path / "other", "lbp")
    index.add(folder / "brick")
    index.search(folder / "grass")
    other.add(folder / "grass")
    os.replace(other.path, index.path)
    assert index.search(folder / "brick", 1)[0].hits[0].label == "grass"
    index.add(folder / "gravel")
    assert index.info()["images_by_label"] == {"grass": 12, "gravel": 12}


def test_exclusions_patterns_and_tables(folder, tmp_path):
    chosen = {"exclude": ["gravel", "?.png"], "label_pattern": r"/(\w)\w+/\d+\.png$"}
    assert list_images(folder, **chosen)[1] == ["b"] * 2 + ["g"] * 12
    assert evaluate(folder, descriptor="lbp", **chosen)["queries"] == 14
    index = Index(tmp_path / "i", "lbp")
    index.add(folder, **chosen)
    answers = index.identify(folder, closed_set=True, exclude="gr*", output=tmp_path / "t.csv")
    with open(tmp_path / "t.csv", encoding="utf-8") as file:
        assert [row["label"] for row in csv.DictReader(file)] == [
            answer.label for answer in answers
        ]
    assert len(answers) == 12


def test_copies_among_probes_are_reported(textures):
    images, labels = textures
    with pytest.warns(UserWarning, match="3 of 3 queries are byte-identical"):
        assert (
            evaluate(images, labels, "lbp", probes=images[:3], probe_labels=labels[:3])["copies"]
            == 3
        )
