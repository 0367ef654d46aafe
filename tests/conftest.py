"""Runs the command line for the tests that check its files in other people's readers."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "posix: needs fork, signals or limits that Windows lacks")


def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("Windows has no fork, or such signals and limits")


class Fractile:
    """The built command, run in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.program = os.environ.get("FRACTILE", str(ROOT / "target" / "debug" / "fractile"))

    def __call__(self, *arguments, status=0):
        command = [self.program, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == status, done.stderr
        return done

    def write(self, command, name, *arguments):
        """Runs a command with `-o name`, and gives that path."""
        self(command, *arguments, "-o", name)
        return self.folder / name

    def rows(self, *arguments):
        """Runs a command that prints CSV."""
        return list(csv.DictReader(io.StringIO(self(*arguments).stdout)))


@pytest.fixture
def fractile(tmp_path):
    return Fractile(tmp_path)


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture
def validate_gltf():
    """Gives the messages of Khronos's validator, which `cargo xtask readers` installs."""
    modules = os.environ.get("NODE_PATH", str(ROOT / "target" / "tools" / "node" / "node_modules"))

    def validate(path):
        command = ["node", ROOT / "tests" / "validate_gltf.cjs", path]
        return json.loads(subprocess.check_output(command, env={**os.environ, "NODE_PATH": modules}))

    return validate
