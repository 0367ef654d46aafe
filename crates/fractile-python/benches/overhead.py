"""What a 1024² call with `out=` costs over the same call from Rust. Its argument is the built `rust_call`.

The two take turns, and each is charged its least wall time.
"""

import math
import subprocess
import sys
import time

import numpy as np

import fractile

RECIPES = ["x", "perlin(128)", "perlin(128, 6)"]
ROUNDS = 40
TURN = 0.05


def python_turn(world: fractile.Recipe, threads: int | None, side: int = 1024) -> float:
    out = np.zeros((side, side), np.float32)
    least, end = math.inf, time.perf_counter() + TURN
    while (start := time.perf_counter()) < end:
        world.render(size=(side, side), origin=(0, 0), step=1.0, out=out, threads=threads)
        least = min(least, time.perf_counter() - start)
    return least


def main() -> None:
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.argv[1]], stdin=pipe, stdout=pipe, text=True) as rust:
        assert rust.stdin and rust.stdout
        print(f"{'microseconds':<28}{'Rust':>10}{'Python':>10}{'more':>10}")
        for text in RECIPES:
            for threads in (1, None):
                world, from_rust, from_python = fractile.Recipe(text), math.inf, math.inf
                for _ in range(ROUNDS):
                    print(threads, text, file=rust.stdin, flush=True)
                    from_rust = min(from_rust, 1e6 * float(rust.stdout.readline()))
                    from_python = min(from_python, 1e6 * python_turn(world, threads))
                name = f"{text}, threads={threads}"
                print(f"{name:<28}{from_rust:>10.1f}{from_python:>10.1f}{from_python - from_rust:>10.1f}")
    print(f"{'x, one sample':<38}{1e6 * python_turn(fractile.Recipe('x'), None, side=1):>10.1f}")


if __name__ == "__main__":
    main()
