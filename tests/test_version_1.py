"""What users stored in version 1 of each format still opens, and gives the same world.

The fixtures are never edited. web/tests/sharing.test.ts opens the link among them.
"""

import hashlib
import json
from pathlib import Path

STORED = Path(__file__).parent / "fixtures" / "version-1"

# Of the levels that were exported with export.json.
HEIGHTS_SHA256 = "2093de0ef19f33ef943eb6ad2907f8c84d06d212af6306c8f4e222e8fb15cb3b"


def test_a_recipe_gives_the_stored_samples(fractile):
    samples = (STORED / "samples.csv").read_text()
    fields = [f"--field={name}" for name in samples.splitlines()[0].split(",")[2:]]
    world = [STORED / "world.frac", "--seed", 2**53 + 1, "--set", "sea=-0.05", "--time", 2.5]
    assert (
        fractile("query", *world, "--step", 8, "--points", STORED / "samples.csv", *fields).stdout == samples
    )


def test_an_export_is_made_again_from_its_json(fractile):
    stored = json.loads((STORED / "export.json").read_text())
    flags = [f"--{key}={stored[key]}" for key in ["format", "seed", "field", "step", "time"]]
    flags += [f"--{key}={stored[key][0]},{stored[key][1]}" for key in ["origin", "range"]]
    flags += [f"--set={name}={value}" for name, value in stored["params"].items()]
    flags += [f"--for={stored['engine']}", "--size={}x{}".format(*stored["size"])]
    folder = fractile.write("export", "terrain", STORED / "world.frac", *flags)

    made = json.loads((folder / "world.json").read_text())
    assert {key: made[key] for key in stored} == stored
    assert hashlib.sha256((folder / stored["tiles"][0]["heights"]).read_bytes()).hexdigest() == HEIGHTS_SHA256
