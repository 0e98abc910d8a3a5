"""A collection kept in one file."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Images, numbers, positive, text, thread_count, whole
from ._describer import Describer
from ._images import Globs, ImagesLike, Labels, Path, gather, label_texts


class Hit(NamedTuple):
    """An entry near a query.

    One that was added from memory has no `path`, but a `number`: how many were added from memory
    before it. The `region` of a tile or box is x, y, width and height.
    """

    path: str | None
    label: str
    distance: float
    number: int | None
    region: tuple[int, int, int, int] | None


class Found(NamedTuple):
    """A query's path, or else its position, and its hits, nearest first."""

    query: str | int
    hits: list[Hit]


class Answer(NamedTuple):
    """A query's `label`, which is None if the `nearest` one lies beyond the `threshold`.

    Each label has its own threshold. `far` is the false-accept rate that they stand for, which in
    a small gallery may be above the one asked for.
    """

    query: str | int
    label: str | None
    nearest: str
    distance: float
    threshold: float | None
    far: float | None


class Added(NamedTuple):
    """What `Index.add` did, counted in images. The files of `vanished` entries are gone."""

    added: int
    updated: int
    unchanged: int
    skipped: int
    vanished: int
    pruned: int


class Index:
    """Images, their vectors and their model in one file: the one that ``micropat index`` writes.

    Every change is saved as it is made. Images and queries take the forms that `Describer` takes.
    One that cannot be used raises an error, unless a folder or list brought it: it is then skipped
    with a warning.

    Args:
        path: The file. It is made when a descriptor is given, or by the first `add`.
        descriptor: For a new index, ``texture`` by default. An existing one must have this one.
        threads: By default there is one for each core.

    >>> import tempfile
    >>> stripes = np.indices((32, 32))[0] % 2 * 200
    >>> with tempfile.TemporaryDirectory() as folder, Index(f"{folder}/cloth.index") as index:
    ...     index.add([stripes, stripes.T], ["across", "down"]).added
    ...     index.search([stripes.T], k=1)[0].hits[0].label
    2
    'down'
    """

    def __init__(
        self, path: Path, descriptor: str | None = None, threads: int | None = None
    ) -> None:
        self.path = os.path.abspath(path)
        self._threads = thread_count(threads)
        self._opened: tuple[int, _native.Index] | None = None
        if descriptor is not None:
            self._file(create=True, descriptor=text("descriptor", descriptor))
        elif os.path.exists(self.path):
            self._file()

    def add(
        self,
        images: ImagesLike,
        labels: Labels | None = None,
        *,
        tile: int | None = None,
        prune: bool = False,
        refit: bool = False,
        exclude: Globs = (),
        label_pattern: str | None = None,
    ) -> Added:
        """Add the files that are new or have changed, and all images that are in memory.

        Args:
            images: What to add.
            labels: One for each image, kept as text. A file's is its folder's name by default.
            tile: Cut each image into tiles of this side. The first call settles this.
            prune: Remove the entries of deleted files. Those of an absent folder are kept.
            refit: Fit the model again, even if the collection has not outgrown it.
            exclude: Globs of files and folders to pass over, as for `list_images`.
            label_pattern: Finds each label in its file's path, as for `list_images`.
        """
        given, tile = (
            gather("images", images, labels, exclude, label_pattern),
            positive("tile", tile),
        )
        counts, postponed = self._file(create=True).add(given, tile, bool(prune), bool(refit))
        if postponed is not None:
            warnings.warn(f"the model was not fitted again: {postponed}", stacklevel=2)
        return Added(*counts)

    def add_vectors(
        self, describer: Describer, paths: Iterable[Path], labels: Labels, vectors: ArrayLike
    ) -> None:
        """Add rows that `describer` made elsewhere, replacing any entries of the same paths.

        An empty index adopts the describer, and any other must have it already.
        """
        model, texts = describer._current().model, label_texts("labels", labels)
        rows = numbers("vectors", vectors, 2).astype(np.float32, copy=False)
        file = self._file(create=True, descriptor=model.descriptor)
        file.add_vectors(model, [os.fspath(path) for path in paths], texts, rows)

    def search(
        self,
        queries: ImagesLike,
        k: int = 10,
        *,
        rerank: bool = False,
        exclude: Globs = (),
        output: Path | None = None,
    ) -> list[Found]:
        """The `k` nearest entries of each query, found exactly, or ordered by diffusion.

        `exclude` is as for `list_images`. `output` names a CSV file to write the hits to as well.
        """
        given = gather("queries", queries, exclude=exclude)
        found = self._file().search(given, whole("k", k, 1), bool(rerank), _csv(output, given))
        return [Found(query, [Hit(*hit) for hit in hits]) for query, hits in found]

    def identify(
        self,
        queries: ImagesLike,
        far: float = 0.01,
        *,
        closed_set: bool = False,
        exclude: Globs = (),
        output: Path | None = None,
    ) -> list[Answer]:
        """The label of each query, or None for a stranger or a flat image.

        Args:
            queries: The images to identify.
            far: The share of strangers that may be accepted.
            closed_set: Always give the nearest label, since no query is a stranger.
            exclude: Globs of files and folders to pass over, as for `list_images`.
            output: A CSV file to write the answers to as well.
        """
        rate = None if closed_set else float(numbers("far", far, 0))
        given = gather("queries", queries, exclude=exclude)
        answers = self._file().identify(given, rate, _csv(output, given))
        return [
            Answer(query, label if accepted else None, label, distance, threshold, rate)
            for query, (_, label, distance, _, _), accepted, threshold, rate in answers
        ]

    def remove(self, paths: Path | Iterable[Path] = (), labels: Labels | str | int = ()) -> int:
        """Remove the images at or under `paths`, and those with `labels`. Tells how many went.

        If one of them matches no image, nothing is removed and `ValueError` is raised.
        """
        if isinstance(paths, str | os.PathLike):
            paths = [paths]
        if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
            labels = [labels]
        names, texts = [os.fspath(it) for it in paths], label_texts("labels", labels)
        removed = self._file().remove(names, texts)
        if removed == 0 and names + texts:
            raise ValueError(
                f"the index has no image of {(names + texts)[0]}, so nothing was removed"
            )
        return removed

    def describer(self) -> Describer:
        """The model that made the vectors, as it is now."""
        return Describer._of(self._file().describer(), self._threads)

    def info(self) -> dict[str, Any]:
        """What ``micropat info --json`` prints. This checks the whole file."""
        info: dict[str, Any] = json.loads(self._file().info())
        return info

    def close(self) -> None:
        """Release the file and the vectors in memory. A later call opens it again."""
        self._opened = None

    def __enter__(self) -> Index:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type[Index], tuple[str, None, int | None]]:
        return type(self), (self.path, None, self._threads)

    def __repr__(self) -> str:
        return f"Index({self.path!r})"

    def _file(self, create: bool = False, descriptor: str | None = None) -> _native.Index:
        """Each process opens the file itself, since a connection must not cross a fork."""
        opened = self._opened
        if opened is None or opened[0] != os.getpid():
            opened = os.getpid(), _native.Index(self.path, descriptor, create, self._threads)
            self._opened = opened
        return opened[1]


def _csv(output: Path | None, queries: Images) -> str | None:
    """The name of a table to write, which must not be that of an input."""
    if output is None:
        return None
    name = os.fspath(output)
    if not name.lower().endswith(".csv"):
        raise ValueError(f"output must end in .csv, not be {name}")
    if queries.listed and os.path.exists(name) and os.path.samefile(name, queries.listed):
        raise ValueError(f"{name} is an input; choose another name for the output")
    return name
