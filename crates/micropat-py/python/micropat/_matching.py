"""Distances between rows."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import numbers, text, thread_count, whole


def nearest(
    queries: ArrayLike,
    gallery: ArrayLike,
    k: int = 10,
    metric: str = "l1",
    threads: int | None = None,
    *,
    rerank: bool = False,
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Each query's `k` nearest gallery rows, or all if there are fewer. The search is exact.

    Args:
        queries: One row each. If both arrays are uint8, or both int8, they are compared as bytes,
            which is fastest. Any other pair is compared as float32.
        gallery: The rows to search.
        k: The number of hits.
        metric: ``intersection``, ``l1``, ``chi-square``, ``hellinger``, ``l2`` or ``cosine``.
        threads: By default there is one for each core.
        rerank: Whether to order the best hits by diffusion. Distances stay the true ones.

    Returns:
        Distances and indices, a row for each query, nearest first. Ties come in gallery order.

    >>> nearest([[7, 1, 2]], [[9, 0, 1], [0, 5, 5], [6, 2, 2]], k=2)
    (array([[2., 4.]], dtype=float32), array([[2, 0]]))
    """
    rows, metric = _rows(queries, gallery), text("metric", metric)
    return _native.nearest(rows, whole("k", k, 1), metric, bool(rerank), thread_count(threads))


def distances(
    queries: ArrayLike, gallery: ArrayLike, metric: str = "l1", threads: int | None = None
) -> NDArray[np.float32]:
    """The distance from every query to every gallery row, with the arguments of `nearest`.

    >>> distances([[0.5, 0.5, 0, 0]], [[0.25, 0.25, 0.5, 0]], "intersection")
    array([[0.5]], dtype=float32)
    """
    return _native.distances(_rows(queries, gallery), text("metric", metric), thread_count(threads))


def _rows(queries: ArrayLike, gallery: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    left, right = numbers("queries", queries, 2), numbers("gallery", gallery, 2)
    if left.dtype == right.dtype and left.dtype in (np.uint8, np.int8):
        return left, right
    return left.astype(np.float32, copy=False), right.astype(np.float32, copy=False)
