"""Times the whole `render` of six-octave Perlin to a 4096² 16-bit PNG against Pillow saving the same array.

usage: python benches/png_render.py PATH/TO/fractile
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image

ROUNDS = 3


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def compare(fractile: str, threads: int, folder: Path) -> None:
    ours, theirs = folder / "ours.png", folder / "theirs.png"
    view = ["--size", "4096", "--step", "1", "--threads", str(threads), "--quiet", "-o", str(ours)]

    def render() -> None:
        subprocess.run([fractile, "render", "-e", "perlin(128, octaves: 6)", *view], check=True)

    render()
    with Image.open(ours) as opened:
        picture = opened.copy()
    turns = [(seconds(render), seconds(lambda: picture.save(theirs))) for _ in range(ROUNDS)]
    rendering, saving = (min(times) for times in zip(*turns, strict=True))
    sizes = " and ".join(f"{path.stat().st_size / 1e6:.1f}" for path in (ours, theirs))
    print(
        f"png, --threads {threads}: {rendering:.2f} s, Pillow {saving:.2f} s, {saving / rendering:.1f}x (goal: 5); {sizes} MB"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for count in (1, 2):
            compare(sys.argv[1], count, Path(scratch))
