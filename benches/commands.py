"""Prints the table of commands in docs/speed.md: CPU time and peak memory at a usual size, and at ten times the work.

usage: python benches/commands.py PATH/TO/fractile [WORD ...], where words pick rows. It needs GNU time.
"""

import random
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
RUNS = 3

# A command, and what stands for N at the usual size and at about ten times the work.
SIDES = (1024, 3238)
CASES: list[tuple[str, tuple[int, int]]] = [
    ("render atlas.frac --size N -o a.png", SIDES),
    ("render -e 'brownian(N, depth: auto)' --size N --step 1 --compress -o a.tif", (2048, 6476)),
    ("render -e 'partition(512, depth: 9)' --size N --step 1 -o a.png", (8192, 25905)),
    ("render -e 'partition(sites: sites(\"N.csv\"))' --size 2048 -o a.npy", (100_000, 1_000_000)),
    ("render island.frac --seeds 1..N -o a.png", (12, 120)),
    ("render cracks.frac --size 256 --frames N -o a.gif", (25, 250)),
    ("query atlas.frac --field height --field countries --points N.csv", (100_000, 1_000_000)),
    ("sites -e 'partition(1)' --level 1 --bounds 0,0,N,N", (158, 500)),
    ("regions atlas.frac --field provinces --size N --step 8 -o a.geojson", SIDES),
    ("regions atlas.frac --field provinces --size N --step 8 --simplify 8 -o a.svg", SIDES),
    ("export island.frac --for godot --size N --step 4 --mask rock --normal -o a", SIDES),
    ("mesh island.frac --size N -o a.glb", SIDES),
    ("mesh island.frac --size N --max-error 0.3 -o a.glb", SIDES),
    ("mesh quaternion.frac --solid --resolution N --keep largest -o a.stl", (256, 552)),
    ("march quaternion.frac --size N -o a.png", SIDES),
    ("tiles landscape.frac --max-zoom N -o a.pmtiles", (2, 4)),
    ("measure -e 'perlin(256, 8)' --step 1 --size N", (2048, 6476)),
    ("shader -e 'voronoi(sites: scatter(N, (0, 0, 9, 9)))' --for glsl", (25, 250)),
]


def write_points(path: Path, count: int) -> None:
    uniform = random.Random(count).uniform
    path.write_text(
        "x,y\n" + "".join(f"{uniform(0, 8000):.3f},{uniform(0, 8000):.3f}\n" for _ in range(count))
    )


def cost(program: Path, command: str, folder: Path) -> str:
    """The least CPU time of a few runs, and the peak memory of that run."""
    words = [str(EXAMPLES / word) if word.endswith(".frac") else word for word in shlex.split(command)]

    def run() -> tuple[float, int]:
        timed = ["time", "--format=%U %S %M", "--output=cost", str(program), "--quiet", *words]
        subprocess.run(timed, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        user, system, kibibytes = (folder / "cost").read_text().split()
        return float(user) + float(system), int(kibibytes)

    seconds, kibibytes = min(run() for _ in range(RUNS))
    shown = f"{seconds:.2g}" if seconds else "Under 0.01"
    return f"{shown} s, {kibibytes * 1024 / 1e6:.0f} MB"


def main() -> None:
    program, words = Path(sys.argv[1]).resolve(), sys.argv[2:]
    print("| `fractile` with | N | Usual | Larger |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        for count in (100_000, 1_000_000):
            write_points(Path(name) / f"{count}.csv", count)
        for command, sizes in CASES:
            if all(word in command for word in words):
                usual, larger = (cost(program, command.replace("N", str(size)), Path(name)) for size in sizes)
                print(f"| `{command}` | {sizes[0]:,}; {sizes[1]:,} | {usual} | {larger} |", flush=True)


if __name__ == "__main__":
    main()
