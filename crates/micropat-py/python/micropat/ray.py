"""Describes a collection on Ray Data. It needs the ``ray`` extra."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.dataset
import pyarrow.fs
import ray.data

from . import _native
from ._arguments import Images, text, whole
from ._describer import Describer
from ._images import Labels, Path, label_texts, list_images
from ._index import Index

__all__ = ["Result", "describe", "load"]

# Readers of Parquet pass over a name that begins with an underscore.
MODEL_FILE = "_micropat.model"
ROWS_PER_TRANSACTION = 65_536


class Result(NamedTuple):
    """The model that was used, and how many images were described and how many failed."""

    describer: Describer
    described: int
    failed: int


def describe(
    images: Path | Iterable[Path] | ray.data.Dataset,
    output: Path,
    descriptor: str | Describer = "texture",
    *,
    labels: Labels | None = None,
    index: Path | None = None,
    sample: int = 2048,
    batch_size: int = 1024,
) -> Result:
    """Fit on a sample, describe every image on Ray's workers, and write Parquet.

    Each image has a row of ``path``, ``label``, ``vector`` and ``error``, in no fixed order. One
    that cannot be used has its reason in ``error``, and no vector.

    Args:
        images: A folder, a CSV list, a sequence of paths, or a dataset with the column ``path`` and
            optionally ``label`` and ``bytes``. Without ``bytes``, every worker must see the files.
        output: A new or empty folder, or its URI. The model is saved there too.
        descriptor: A descriptor string to fit, or a describer to apply as it is.
        labels: One for each path. By default it is the name of the file's folder.
        index: An index file to `load` the vectors into.
        sample: About how many images the driver fits on.
        batch_size: How many images a worker takes at a time.

    >>> describe("/shared/photos", "/shared/vectors", index="photos.index")  # doctest: +SKIP
    """
    sample, batch_size = whole("sample", sample, 1), whole("batch_size", batch_size, 1)
    files, folder = _locate(output)
    if files.get_file_info(pyarrow.fs.FileSelector(folder, allow_not_found=True)):
        raise FileExistsError(f"output is not empty: {output}")
    dataset = _dataset(images, labels, batch_size)
    if isinstance(descriptor, Describer):
        describer = descriptor
    else:
        describer = _fit(text("descriptor", descriptor), dataset, sample)
    if index is not None:
        # An index that cannot take these vectors says so before the long run.
        Index(index).add_vectors(describer, [], [], np.empty((0, 0)))

    model = describer._current().model
    work = partial(_describe_batch, model)
    rows = dataset.map_batches(work, batch_size=batch_size, batch_format="pyarrow")
    rows.write_parquet(folder, filesystem=files)
    # Written last, so that it marks a run that has finished.
    with files.open_output_stream(f"{folder}/{MODEL_FILE}") as file:
        file.write(model.to_bytes())

    table = pyarrow.dataset.dataset(folder, filesystem=files)
    failed = table.count_rows(filter=pyarrow.dataset.field("error").is_valid())
    described = table.count_rows() - failed
    if described == 0:
        reason = table.head(1, ["path", "error"]).to_pylist()
        raise ValueError(f"none of the images could be described: {reason}")
    if index is not None:
        load(output, index)
    return Result(describer, described, failed)


def load(output: Path, index: Path) -> Index:
    """Add the vectors that `describe` wrote to an index. Loading them again changes nothing."""
    files, folder = _locate(output)
    with files.open_input_stream(f"{folder}/{MODEL_FILE}") as file:
        describer = Describer._of(_native.Describer(file.read()), None)
    target = Index(index)
    table = pyarrow.dataset.dataset(folder, filesystem=files)
    pending: list[pa.RecordBatch] = []

    def commit() -> None:
        rows = pa.Table.from_batches(pending)
        vectors = rows["vector"].combine_chunks().flatten().to_numpy().reshape(len(rows), -1)
        target.add_vectors(describer, rows["path"].to_pylist(), rows["label"].to_pylist(), vectors)
        pending.clear()

    for batch in filter(len, table.to_batches(filter=pyarrow.dataset.field("error").is_null())):
        pending.append(batch)
        if sum(map(len, pending)) >= ROWS_PER_TRANSACTION:
            commit()
    if pending:
        commit()
    return target


def _locate(output: Path) -> tuple[pyarrow.fs.FileSystem, str]:
    name = os.fspath(output)
    if "://" not in name:
        return pyarrow.fs.LocalFileSystem(), os.path.abspath(name)
    files, folder = pyarrow.fs.FileSystem.from_uri(name)
    return files, folder


def _dataset(
    images: Path | Iterable[Path] | ray.data.Dataset, labels: Labels | None, batch_size: int
) -> ray.data.Dataset:
    if isinstance(images, ray.data.Dataset):
        if labels is not None:
            raise ValueError("labels of a dataset belong in its column `label`")
        return images
    paths: Iterable[Path]
    paths, listed = list_images(images) if isinstance(images, str | os.PathLike) else (images, None)
    # Workers have another current folder.
    columns = {"path": [os.path.abspath(path) for path in paths]}
    texts = listed if labels is None else label_texts("labels", labels)
    if not columns["path"]:
        raise ValueError("images is empty")
    if texts is not None:
        if len(texts) != len(columns["path"]):
            raise ValueError(f"{len(texts)} labels for {len(columns['path'])} images")
        columns["label"] = texts
    table = pa.table(columns)
    blocks = [table.slice(first, batch_size) for first in range(0, len(table), batch_size)]
    dataset: ray.data.Dataset = ray.data.from_arrow(blocks)
    return dataset


def _fit(descriptor: str, dataset: ray.data.Dataset, sample: int) -> Describer:
    unfitted, count = _native.Describer(descriptor), dataset.count()
    rows = (dataset.random_sample(sample / count, seed=0) if count > sample else dataset).take_all()
    rows.sort(key=lambda row: row["path"])
    return Describer._of(unfitted.fit(_images(rows), None, strict=False), None)


def _images(rows: list[dict[str, Any]]) -> Images:
    labels = [
        PurePath(row["path"]).parent.name if row.get("label") is None else row["label"]
        for row in rows
    ]
    items = [row["path"] if row.get("bytes") is None else row["bytes"] for row in rows]
    return Images(None, items, label_texts("label", labels))


def _describe_batch(model: _native.Describer, batch: pa.Table) -> pa.Table:
    images = _images(batch.to_pylist())
    # Ray gives each task one core.
    vectors, errors = model.describe_readable(images, 1)
    failed = np.isin(np.arange(len(batch)), list(errors))
    offsets = np.append(0, np.cumsum(~failed)) * vectors.shape[1]
    return pa.table(
        {
            "path": batch["path"],
            "label": pa.array(images.labels, pa.string()),
            "vector": pa.LargeListArray.from_arrays(
                offsets, vectors.ravel(), mask=pa.array(failed)
            ),
            "error": pa.array(map(errors.get, range(len(batch))), pa.string()),
        }
    )
