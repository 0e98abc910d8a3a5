"""The package among threads, forks and signals, and as a command."""

import doctest
import importlib
import multiprocessing
import os
import pkgutil
import signal
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from skimage import data

import micropat

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def work(threads):
    image = data.camera()
    vectors = micropat.Describer("lbp", threads).transform([image, image.T])
    codes = [micropat.local_binary_pattern(part, 8, 1).sum() for part in (image, image[:9])]
    return codes, micropat.distances(vectors, vectors, threads=threads).tolist()


@posix
def test_forked_workers_after_the_parent_has_worked():
    counts = [None, 1, 2]
    expected = [work(threads) for threads in counts]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(work, counts).get(timeout=120) == expected


def test_python_threads():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(work, [None, 1, 2] * 2)) == [work(None)] * 6


def endless_transform():
    images = np.broadcast_to(np.uint8(0), (50_000, 4000, 4000))
    micropat.Describer("lbp:p=24,r=3,bins=riu2").transform(images)


def endless_search():
    rows = np.broadcast_to(np.ones(4096, np.uint8), (1_000_000, 4096))
    micropat.nearest(rows, rows[:20_000], 1, "chi-square")


@posix
@pytest.mark.parametrize("call", [endless_transform, endless_search])
def test_ctrl_c_ends_a_long_call(call):
    # A shell starts its background jobs with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer can fire only if the call has released the interpreter.
    threading.Timer(1.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    assert work(None) == work(1)


def test_the_command_shares_models_with_the_package(folder, tmp_path):
    command = Path(sysconfig.get_path("scripts"), "micropat")
    model, table = tmp_path / "model", tmp_path / "features.npy"
    subprocess.run([command, "describe", folder, "--fit", model, "-o", table], check=True)
    assert np.array_equal(micropat.Describer.load(model).transform(folder), np.load(table))
    assert subprocess.run([command, "--wrong"], capture_output=True).returncode == 2


def test_numpy_is_the_only_import():
    heavy = "{'ray', 'sklearn', 'scipy', 'pandas', 'PIL'}"
    check = f"import sys, micropat; assert not {heavy} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", check], check=True)


MODULES = [module.name for module in pkgutil.iter_modules(micropat.__path__, "micropat.")]


@pytest.mark.parametrize("name", ["micropat", *MODULES])
def test_docstring_examples(name):
    assert doctest.testmod(importlib.import_module(name)).failed == 0
