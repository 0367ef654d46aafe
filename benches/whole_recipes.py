"""Races whole recipes against the last release, on one thread. Run it as `cargo xtask bench whole`.

Its arguments are two builds of `benches/race/examples/time_recipe.rs`, the release's and ours, and then the recipes.
The builds take turns, and each is charged its least time. A recipe whose samples differ between them is named.
"""

import itertools
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 9

# Most views have a step that is a power of two at the first size, and none has at the second.
EVEN_SIZE = "2048x1024"
SCREEN_SIZE = "1920x1080"


@dataclass(frozen=True)
class Request:
    recipe: Path
    field: str
    size: str


class Timer:
    """One running build of `time_recipe`."""

    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, request: Request) -> tuple[float, str]:
        """The nanoseconds a sample, and a hash of the samples."""
        assert self.process.stdin and self.process.stdout
        print(request.recipe, request.field, request.size, sep="\t", file=self.process.stdin, flush=True)
        nanoseconds, samples = self.process.stdout.readline().split()
        return float(nanoseconds), samples


def race(released: Timer, ours: Timer, requests: list[Request]) -> dict[Request, tuple[float, float]]:
    """The least time of each build for each request.

    Each round goes through all the requests, so that a busy spell of the machine cannot take all the turns of one.
    """
    rounds = [[(released.ask(request), ours.ask(request)) for request in requests] for _ in range(ROUNDS)]
    least = {}
    for request, turns in zip(requests, zip(*rounds, strict=True), strict=True):
        if len({samples for turn in turns for _, samples in turn}) > 1:
            print(
                f"The samples of {request.recipe.name} at {request.size} differ from the release's.",
                file=sys.stderr,
            )
        least[request] = min(old for (old, _), _ in turns), min(new for _, (new, _) in turns)
    return least


def main() -> None:
    recipes = {Path(path).stem: Path(path) for path in sys.argv[3:]}
    pictures = {
        name: [Request(recipe, "", size) for size in (EVEN_SIZE, SCREEN_SIZE)]
        for name, recipe in recipes.items()
    }
    others = {}
    if "voxel" in recipes:
        others["A chunk of `voxel`"] = Request(recipes["voxel"], "block", "16x16x256")
    if "island" in recipes:
        others["One height of `island`"] = Request(recipes["island"], "height", "1")
        others["A height of `island` in a grid"] = Request(recipes["island"], "height", EVEN_SIZE)
    requests = [*itertools.chain(*pictures.values()), *others.values()]
    least = race(Timer(sys.argv[1]), Timer(sys.argv[2]), requests)

    print(
        f"| Recipe | Released | Now | Ratio | Now, at {SCREEN_SIZE} | Over {EVEN_SIZE} |\n|---|---|---|---|---|---|"
    )
    rows = []
    for name, (even, uneven) in pictures.items():
        (old, new), (_, screen) = least[even], least[uneven]
        rows.append([old, new, new / old, screen, screen / new])
        print_row(f"`{name}`", rows[-1])
    means = [statistics.geometric_mean(column) for column in zip(*rows, strict=True)]
    print_row("Geometric mean", means)
    for name, request in others.items():
        old, new = least[request]
        print_row(name, [old, new, new / old])
    print(f"\nTo three places, the mean ratios are {means[2]:.3f} and {means[4]:.3f}.")


def rounded(figure: float) -> str:
    return f"{figure:.{2 if figure < 10 else 1 if figure < 100 else 0}f}"


def print_row(name: str, figures: list[float]) -> None:
    print(f"| {name} | " + " | ".join(rounded(figure) for figure in figures) + " |", flush=True)


if __name__ == "__main__":
    main()
