"""Pictures of landscapes from the command line and from Python."""

import numpy as np
import pytest
from PIL import Image

from fractile import Recipe

HILLS = 'view(span: 4096)\nheight = 400 * perlin(1500, octaves: 4) + 40\ncolour = "#6a955a"'
PRISM = "height = 400 * perlin(1500, octaves: 4)"


def picture(fractile, *arguments):
    return np.array(Image.open(fractile.write("march", "a.png", "--size", "48x27", *arguments)))


def test_a_recipe_with_heights_has_sky_above_and_its_colour_below(fractile):
    red, green, blue, alpha = np.moveaxis(picture(fractile, "-e", HILLS, "--water", "none").astype(int), 2, 0)
    assert (alpha == 255).all()
    assert (blue[0] > red[0]).all()
    assert (green[-4:] > red[-4:]).all()


def test_a_landscape_says_how_to_make_it_again(fractile):
    first = picture(fractile, "-e", HILLS, "--orbit", "-30,10", "--zoom", 1.5, "--threads", 1)
    camera = Image.open(fractile.folder / "a.png").text["fractile:camera"]
    assert np.array_equal(first, picture(fractile, "-e", HILLS, *camera.split()))


def test_a_turntable_goes_round_and_an_orbit_stays_above_the_ground(fractile):
    low = ["-e", HILLS, "--size", "48x27", "--zoom", 4]
    done = fractile("march", *low, "--orbit", "0,-20", "--frames", 2, "-o", "f#.png")
    assert "under the ground" not in done.stderr
    assert not np.array_equal(*(Image.open(fractile.folder / f"f{frame}.png") for frame in range(2)))


@pytest.mark.parametrize(
    ("arguments", "flags"),
    [
        ({"landscape": True}, []),
        ({"landscape": True, "water": 120.5}, ["--water", 120.5]),
        ({"landscape": True, "water": False}, ["--water", "none"]),
        ({"landscape": True, "water": "x / 9"}, ["--water", "x / 9"]),
    ],
)
def test_python_draws_the_same_landscape(fractile, arguments, flags):
    drawn = Recipe(PRISM).march(size=(48, 27), **arguments)
    assert np.array_equal(drawn, picture(fractile, "-e", PRISM, "--landscape", *flags))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-e", HILLS, "--eye", "0,0,-999"], "under the ground"),
        (["-e", HILLS, "--eye", "0,0,999", "--target", "0,1,9999"], "sees no land"),
        (["-e", PRISM], "`--landscape` draws `height` as heights"),
    ],
)
def test_a_landscape_that_cannot_be_what_was_meant_is_remarked_on(fractile, arguments, words):
    assert words in fractile("march", *arguments, "--size", 16, "-o", "a.png").stderr
