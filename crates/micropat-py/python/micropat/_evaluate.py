"""How well a descriptor tells labels apart."""

import json
from typing import Any

from . import _native
from ._arguments import Images, positive, text, thread_count
from ._images import Globs, ImagesLike, Labels, gather


def evaluate(
    images: ImagesLike,
    labels: Labels | None = None,
    descriptor: str = "texture",
    *,
    probes: ImagesLike | None = None,
    probe_labels: Labels | None = None,
    first: int | None = None,
    tile: int | None = None,
    rerank: bool = False,
    exclude: Globs = (),
    label_pattern: str | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Fit a descriptor to a gallery, rank the gallery for each query, and score the rankings.

    Without `probes` or `first`, every image queries all.

    Args:
        images: As for `Describer`. A bad file in a folder or list is skipped with a warning.
        labels: One for each image. A file's is its folder's name by default.
        descriptor: A descriptor string.
        probes: Images to search for, with `images` as the gallery.
        probe_labels: Their labels.
        first: Search the first so many images of each label for the others.
        tile: Cut each image into tiles of this side, each labelled by its image.
        rerank: Whether to improve each ranking by diffusion among its best hits.
        exclude: Globs of files and folders to pass over, as for `list_images`.
        label_pattern: Finds each label in its file's path, as for `list_images`.
        threads: By default there is one for each core.

    Returns:
        What `metrics.evaluate` does, with ``descriptor``, ``dimension``, ``bytes``, ``gallery``
        (its size) and ``copies`` (how many queries are copies of gallery images).

    >>> import numpy as np
    >>> small, large = (np.indices((side, side))[0] % 2 for side in (16, 20))
    >>> evaluate([small, large, small.T, large.T], list("aabb"), "lbp")["rank1"]
    1.0
    """
    if probes is not None and first is not None:
        raise ValueError("give either probes or first, not both")
    if probes is None and probe_labels is not None:
        raise ValueError("probe_labels needs probes")
    gallery = gather("images", images, labels, exclude, label_pattern)
    queries = (
        None if probes is None else gather("probes", probes, probe_labels, exclude, label_pattern)
    )
    if tile is None:
        _require_labels("labels", gallery)
        _require_labels("probe_labels", queries)
    protocol = {
        "probes": queries,
        "first": positive("first", first),
        "tile": positive("tile", tile),
        "rerank": bool(rerank),
    }
    descriptor, threads = text("descriptor", descriptor), thread_count(threads)
    outcome: dict[str, Any] = json.loads(_native.evaluate(descriptor, gallery, protocol, threads))
    return outcome


def _require_labels(name: str, images: Images | None) -> None:
    if images and images.labels is None and not all(isinstance(item, str) for item in images.items):
        raise ValueError(f"{name} must be given for images that are not files")
