"""Checks of numbers and arrays, with errors that name the argument."""

import operator
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

PIXEL_TYPES = frozenset(map(np.dtype, ["uint8", "uint16", "float32", "float64"]))
PLAIN_MODES = frozenset(["1", "L", "LA", "I", "F", "RGB", "RGBA"])
LARGEST_EXACT_FLOAT32 = 2**24
MOST_THREADS = 1024


class Images(NamedTuple):
    """Images as the native module takes them: either `listed` in one path, or as `items`."""

    listed: str | None
    items: list[str | bytes | NDArray[Any]]
    labels: list[str] | None
    exclude: tuple[str, ...] = ()
    label_pattern: str | None = None


def whole(name: str, value: SupportsIndex, least: int, most: int = 2**63 - 1) -> int:
    """An integer within bounds."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    if number > most:
        raise ValueError(f"{name} must be at most {most}, not {number}")
    return number


def positive(name: str, value: SupportsIndex | None) -> int | None:
    """An optional count."""
    return None if value is None else whole(name, value, 1)


def thread_count(threads: SupportsIndex | None) -> int | None:
    """A number of threads, or None for one for each core."""
    return None if threads is None else whole("threads", threads, 1, MOST_THREADS)


def text(name: str, value: object) -> str:
    """A string."""
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {value!r}")
    return value


def numbers(name: str, value: ArrayLike, *axes: int) -> NDArray[Any]:
    """An aligned array of real numbers in the machine's byte order, with one of these ranks."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if array.dtype.kind not in "buif":
        found = array.dtype if array.ndim else type(value).__name__
        raise TypeError(f"{name} must be an array of real numbers, not of {found}")
    if array.ndim not in axes:
        expected = " or ".join(map(str, axes))
        raise ValueError(f"{name} must have {expected} axes, not the shape {array.shape}")
    if array.dtype.isnative and array.flags.aligned:
        return array
    return array.astype(array.dtype.newbyteorder("="))


def pixels(name: str, value: ArrayLike, *axes: int) -> NDArray[Any]:
    """An image in a type that the native module takes. Integers keep their exact values."""
    image = numbers(name, _plain_colours(value, colour=3 in axes), *axes)
    if image.size == 0:
        raise ValueError(f"{name} has no pixels: its shape is {image.shape}")
    if image.dtype in PIXEL_TYPES:
        return image
    if image.dtype.kind in "bf":
        return image.astype(np.float32 if image.itemsize < 4 else np.float64)
    least, most = int(image.min()), int(image.max())
    if least >= 0 and most < 2**16:
        # A dark frame of wide integers is no 8-bit picture.
        return image.astype(np.uint8 if image.itemsize == 1 else np.uint16)
    singles = image.astype(np.float32)
    if max(-least, most) > LARGEST_EXACT_FLOAT32:
        with np.errstate(invalid="ignore"):
            if not np.array_equal(singles.astype(image.dtype), image):
                raise ValueError(
                    f"{name} runs from {least} to {most}, but integers are exact only within"
                    " ±2**24; subtract their offset, or accept the loss with astype('float32')"
                )
    return singles


def _plain_colours(image: Any, colour: bool) -> Any:
    """Converts a PIL image whose array would hold palette indices, inks or another colour space."""
    mode = getattr(image, "mode", None)
    if not hasattr(image, "getbands") or mode in PLAIN_MODES or str(mode).startswith("I;"):
        return image
    if mode == "La":
        return image.convert("LA")
    if mode == "P" and not colour:
        return image.convert("L")
    transparent = mode in ("PA", "RGBa") or "transparency" in image.info
    transparent |= mode == "P" and image.palette.mode == "RGBA"
    return image.convert("RGBA" if transparent else "RGB")
