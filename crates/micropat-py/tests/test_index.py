import json
import multiprocessing
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from micropat import Index, list_images


def command(*arguments):
    line = [sys.executable, "-m", "micropat", *arguments, "--json"]
    return json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "test.index"


def test_it_searches_what_the_command_indexed(folder, path):
    query = folder / "grass" / "12.png"
    command("index", path, folder)
    [theirs], [ours] = command("search", path, query, "-k", "5"), Index(path).search(query, 5)
    assert ours.query == ours.hits[0].path == str(query)
    assert [hit.path for hit in ours.hits] == [hit["path"] for hit in theirs["hits"]]
    assert Index(path).info() == command("info", path)


def test_a_folder_is_added_once_and_its_bad_files_are_named(folder, path):
    (folder / "brick" / "empty.png").touch()
    index = Index(path)
    for counts in (36, 0, 1), (0, 36, 1):
        with pytest.warns(UserWarning, match="skipped .*empty.png"):
            done = index.add(folder)
        assert (done.added, done.unchanged, done.skipped) == counts
    with pytest.raises(ValueError, match=r"empty\.png"):
        index.search(list_images(folder)[0])
    assert index.remove(folder / "brick") == 12


def test_arrays_are_added_identified_and_removed(textures, path):
    stack, labels = textures
    index = Index(path, "lbp:bins=u2")
    index.add(stack[::2], labels[::2])
    hit = index.search(stack[4:5], 1)[0].hits[0]
    assert (hit.path, hit.number, hit.label, hit.distance) == (None, 2, "brick", 0)
    answers = index.identify(stack[1::2], closed_set=True)
    assert np.mean([answer.label for answer in answers] == labels[1::2]) > 0.9

    known, stranger = index.identify([stack[0], np.indices((64, 64))[0] % 2])
    assert (known.label, stranger.label) == ("brick", None)
    assert stranger.nearest in labels
    assert stranger.distance > stranger.threshold
    assert stranger.far == index.info()["far"] == 0.01

    assert index.remove(labels="brick") == 6
    assert "brick" not in {hit.label for hit in Index(path).search(stack[:1], 99)[0].hits}


def test_a_wrong_path_or_descriptor_is_an_error(textures, path):
    with pytest.raises(FileNotFoundError, match=r"test\.index"):
        Index(path).search(textures[0])
    assert not path.exists()
    with pytest.raises(FileNotFoundError, match=r"absent\.png"):
        Index(path, "lbp").add("absent.png")
    assert not path.exists()
    Index(path, "lbp").add(textures[0][:1])
    with pytest.raises(ValueError, match="cannot take `cdp"):
        Index(path, "cdp")
    with pytest.raises(ValueError, match="not a micropat index"):
        Index(__file__)


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_other_processes_search_it(textures, path):
    index = Index(path)
    index.add(*textures)
    queries = textures[0][:3]
    expected = index.search(queries)
    assert pickle.loads(pickle.dumps(index)).search(queries) == expected
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    context.Process(target=lambda: results.put(index.search(queries)), daemon=True).start()
    assert results.get(timeout=120) == expected
