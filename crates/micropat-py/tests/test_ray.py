import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow.fs
import pyarrow.parquet
import pytest
import ray
from fsspec.implementations.dirfs import DirFileSystem

from micropat import Describer, Index, list_images
from micropat.ray import describe, load

MANUAL = Path(__file__).parents[3] / "docs" / "python.md"


@pytest.fixture(scope="module", autouse=True)
def cluster(tmp_path_factory):
    """A Ray of two workers that talks only to this machine."""
    home = tmp_path_factory.mktemp("home")
    # Without this file Ray asks the metadata services of the clouds where it is running.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=100 << 20)
        assert ray.util.get_node_ip_address() == "127.0.0.1"
        yield
        ray.shutdown()


def rows_by_path(output):
    return {row["path"]: row for row in pyarrow.parquet.read_table(output).to_pylist()}


def test_workers_give_the_vectors_of_one_process(folder, tmp_path):
    paths, labels = list_images(folder)
    bad = [folder / "grass" / f"empty{number}.png" for number in range(9)]
    for path in bad:
        path.touch()
    output, index = tmp_path / "vectors", tmp_path / "test.index"
    describer, described, failed = describe(folder, output, index=index, sample=30, batch_size=4)

    rows = rows_by_path(output)
    assert (described, failed, len(rows)) == (36, 9, 45)
    assert describer.metric == "cosine"
    assert np.array_equal([rows[path]["vector"] for path in paths], describer.transform(paths))
    assert [rows[path]["label"] for path in paths] == labels
    for path in bad:
        assert (rows[str(path)]["vector"], rows[str(path)]["error"]) == (None, "the file is empty")
    assert [found.hits[0].path for found in Index(index).search(paths, 1)] == paths
    with pytest.raises(FileExistsError):
        describe(folder, output)


def test_a_dataset_of_bytes_needs_no_files(folder, tmp_path):
    contents = [file.read_bytes() for file in sorted(folder.glob("brick/*"))]
    items = [{"path": f"gone/{at}.png", "bytes": content} for at, content in enumerate(contents)]
    describer, output = Describer("lbp"), tmp_path / "vectors"
    describe(ray.data.from_items(items, override_num_blocks=2), output, describer)
    rows = rows_by_path(output)
    vectors = [rows[item["path"]]["vector"] for item in items]
    assert np.array_equal(vectors, describer.transform(contents))
    for _ in range(2):
        assert load(output, tmp_path / "test.index").info()["images_by_label"] == {"gone": 12}


def test_remote_paths_keep_their_scheme_and_are_never_pruned(folder, tmp_path):
    # The folder stands in for a bucket. With a scheme that it knows, Ray would look for a real one.
    store = pyarrow.fs.PyFileSystem(pyarrow.fs.FSSpecHandler(DirFileSystem(str(folder))))
    dataset = ray.data.read_binary_files("bucket://brick", include_paths=True, filesystem=store)
    describe(dataset, tmp_path / "vectors", Describer("lbp"), index=tmp_path / "test.index")
    index = Index(tmp_path / "test.index")
    assert index.search(folder / "brick" / "3.png", 1)[0].hits[0].path == "bucket://brick/3.png"
    assert index.add(folder / "grass", prune=True)[-2:] == (0, 0)


def test_a_run_that_describes_nothing_fails(tmp_path):
    with pytest.raises(ValueError, match="no such file"):
        describe([tmp_path / "absent.png"], tmp_path / "vectors", Describer("lbp"))


def test_the_examples_of_the_manual_run_on_the_demo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, "-m", "micropat", "demo"], check=True)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL):
        exec(example, names)
    assert names["hit"].label == "wood"
    assert names["search"].best_score_ > 0.9
    assert (names["result"].described, names["result"].failed) == (len(names["paths"]), 0)
