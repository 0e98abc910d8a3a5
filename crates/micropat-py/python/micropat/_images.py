"""The ``images`` argument in all its forms."""

import os
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Images, pixels, text

Path: TypeAlias = str | os.PathLike[str]
ImageLike: TypeAlias = Path | bytes | bytearray | memoryview | ArrayLike
ImagesLike: TypeAlias = Path | Iterable[ImageLike]
Labels: TypeAlias = Iterable[object]
Globs: TypeAlias = str | Iterable[str]

MOST_CHANNELS = 4


def list_images(
    path: Path, *, exclude: Globs = (), label_pattern: str | None = None
) -> tuple[list[str], list[str]]:
    r"""The paths and labels of the images in a folder, in natural order, or in a CSV list.

    Args:
        path: The folder or list.
        exclude: One or more globs of files and folders to pass over, such as ``*_thumb.jpg``.
        label_pattern: A regular expression whose first group finds the label in each path. A file
            without a match is skipped with a warning.

    >>> paths, labels = list_images("steel", label_pattern=r"([a-z_-]+)_\d+")  # doctest: +SKIP
    """
    os.stat(path)  # Raises for a mistyped folder, which would pass for one image.
    entries = _native.list_images(gather("path", path, None, exclude, label_pattern))
    return [path for path, _ in entries], [label for _, label in entries]


def gather(
    name: str,
    images: ImagesLike,
    labels: Labels | None = None,
    exclude: Globs = (),
    label_pattern: str | None = None,
) -> Images:
    """Check the argument called `name`. Arrays of the usual types in a list are not copied."""
    if labels is not None and label_pattern is not None:
        raise ValueError("give either labels or label_pattern, not both")
    texts = None if labels is None else label_texts("labels", labels)
    globs = tuple(
        text("exclude", it) for it in ([exclude] if isinstance(exclude, str) else exclude)
    )
    pattern = None if label_pattern is None else text("label_pattern", label_pattern)
    if isinstance(images, str | os.PathLike):
        return Images(os.fspath(images), [], texts, globs, pattern)
    each = _each(name, images)
    # A reader may hand out one buffer again and again.
    copy = not isinstance(each, list | tuple | np.ndarray)
    items = [_item(f"{name}[{at}]", image, copy) for at, image in enumerate(each)]
    if not items:
        raise ValueError(f"{name} is empty")
    return Images(None, items, texts, globs, pattern)


def label_texts(name: str, labels: Labels) -> list[str]:
    """Labels of any type as text."""
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        raise TypeError(f"{name} must have one label for each image, not be {labels!r}")
    return [_label(label) for label in _column(labels)]


def _label(label: Any) -> str:
    """A number is one label whatever its type, so 2.0 is "2"."""
    if getattr(label, "shape", None) == ():
        label = np.asarray(label)[()]
    if isinstance(label, bytes):
        return label.decode()
    if isinstance(label, float | np.floating) and float(label).is_integer():
        return str(int(label))
    return str(label)


def _column(values: Iterable[Any]) -> Iterable[Any]:
    """Takes a table of one column as that column; a data frame would give its headings."""
    if not hasattr(values, "__array__"):
        return values
    array = np.asarray(values)
    return array[:, 0] if array.shape[1:] == (1,) else array


def _each(name: str, images: Iterable[ImageLike]) -> Iterable[ImageLike]:
    if isinstance(images, bytes | bytearray | memoryview) or not isinstance(images, Iterable):
        raise TypeError(
            f"{name} must be a path or a sequence of images, not {type(images).__name__};"
            " put a single image in a list"
        )
    each = _column(images)
    if not isinstance(each, np.ndarray) or each.dtype.kind not in "buif":
        return each
    if each.ndim < 3 or (each.ndim == 3 and each.shape[2] <= MOST_CHANNELS):
        raise ValueError(
            f"{name} has the shape {each.shape}, which is not that of a stack of images;"
            " put a single image in a list"
        )
    return each


def _item(name: str, image: ImageLike, copy: bool) -> str | bytes | NDArray[Any]:
    if isinstance(image, str | os.PathLike):
        return os.fspath(image)
    if isinstance(image, bytes | bytearray | memoryview):
        return bytes(image)
    array = pixels(name, image, 2, 3)
    # Rust checks each borrowed view against all others of its base, which is quadratic in a large
    # stack. A detour through the buffer gives each view a base of its own, without a copy.
    return array.copy() if copy else np.asarray(array.data)
