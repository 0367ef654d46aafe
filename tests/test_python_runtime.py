"""The Python package as a guest of the interpreter: the GIL, signals, forks, memory and types."""

import multiprocessing
import signal
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fractile import Recipe

# Over a large grid this is minutes of work, of which one block takes a moment.
SLOW = "fn deep(k) = perlin(9, octaves: 30, seed: k)\nheight = " + " + ".join(
    f"deep({k})" for k in range(300)
)


@pytest.fixture
def ctrl_c_soon():
    """Has a signal run the handler of Ctrl-C."""
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield lambda: signal.setitimer(signal.ITIMER_REAL, 0.2)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, before)


@pytest.mark.posix
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_call_partway(ctrl_c_soon, threads, tmp_path):
    world, out = Recipe(SLOW), np.zeros((4096, 4096), "f4")
    points = np.random.default_rng(0).uniform(0, 999, (2**19, 2))
    calls = [
        lambda: world.render("height", origin=(0, 0), out=out, threads=threads),
        lambda: world.query(points, out=out.ravel()[: len(points)], threads=threads),
        lambda: world.regions("classes(height / 99)", 4096, origin=(0, 0), threads=threads),
        lambda: world.picture(size=4096, origin=(0, 0), threads=threads),
        lambda: world.mesh(size=2048, origin=(0, 0), threads=threads),
        lambda: world.mesh("z - height / 99", solid=True, bounds=(0, 0, -1, 9, 9, 1), threads=threads),
        lambda: world.march("z - height / 99", 4096, radius=9, threads=threads),
        lambda: world.export(tmp_path / "new", "unity", size=4097, range=(0, 1), threads=threads),
    ]
    expected = world.render(size=8)
    for call in calls:
        ctrl_c_soon()
        with pytest.raises(KeyboardInterrupt):
            call()
    assert 0 < np.count_nonzero(out) < out.size / 2
    assert list(tmp_path.iterdir()) == []
    assert np.array_equal(world.render(size=8), expected)


@pytest.mark.parametrize("threads", [1, 2])
def test_other_threads_run_during_a_call_and_see_out_being_filled(threads):
    world, out = Recipe(SLOW), np.full((256, 512), np.nan, "f4")
    worker = threading.Thread(target=lambda: world.render(origin=(0, 0), out=out, threads=threads))
    worker.start()
    unfilled = set()
    while worker.is_alive():
        unfilled.add(int(np.isnan(out).sum()))
        worker.join(0.001)
    assert len(unfilled - {0, out.size}) > 3 and not np.isnan(out).any()


def test_out_takes_no_copy():
    world, out = Recipe("x"), np.zeros((1024, 1024), "f4")
    tracemalloc.start()
    world.render(out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < out.nbytes / 100 and out[0, 0] == -8


def test_threads_share_a_recipe_and_an_array():
    world, out = Recipe("perlin(50, octaves: 4) * 3"), np.zeros((8, 128, 256), "f4")

    def fill(band):
        world.render(origin=(0, 0), offset=(0, 128 * band), out=out[band], threads=band + 1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill, range(8)))
    assert np.array_equal(out.reshape(1024, 256), world.render(size=(256, 1024), origin=(0, 0)))


@pytest.mark.posix
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_forked_child_starts_threads_of_its_own():
    world = Recipe("perlin(50) * 3")
    expected = world.render(size=512)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(world.render, (None, 512)).get(60), expected)


def test_dask_and_xarray_are_optional():
    script = """
import sys
sys.modules["dask"] = sys.modules["xarray"] = sys.modules["typing_extensions"] = None
import fractile
fractile.Recipe("x").to_dask()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.stderr.strip().endswith("pip install 'fractile[dask]'")


def test_the_stubs_match_the_native_module(tmp_path):
    (tmp_path / "mypy.ini").write_text("[mypy]\n[mypy-dask.*,xarray.*]\nfollow_imports = skip\n")
    command = [sys.executable, "-m", "mypy.stubtest", "--mypy-config-file", "mypy.ini", "fractile._native"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
