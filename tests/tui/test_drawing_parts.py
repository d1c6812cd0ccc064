"""What the pictures are made of: a canvas, strokes, cut text and short numbers."""

import random
from fractions import Fraction

import pytest

from probtui.tui.render.drawing.canvas import Canvas
from probtui.tui.render.drawing.rounding import short_number
from probtui.tui.render.drawing.strokes import DOWN, LIGHT, RIGHT, arms_along, arms_by_cell, fork, path_through
from probtui.tui.render.spans import cells, clipped, fitted, span, width


def test_a_canvas_keeps_its_width_when_wide_characters_are_half_covered():
    chance = random.Random(1)
    for _ in range(200):
        canvas = Canvas(12, 1)
        for _ in range(6):
            canvas.write(chance.randrange(-2, 13), 0, chance.choice(["東京", "a", "b京c", "e\u0301"]))
            canvas.point((chance.randrange(24), 0))
        assert width(canvas.lines()[0]) == 12


@pytest.mark.parametrize("room", range(8))
def test_text_keeps_to_its_room(room):
    assert cells(fitted("東京 tower", room)) == room
    assert width(clipped([span("東京"), span(" tower")], room)) == room


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (125_750, "125750"),
        (9999.7, "10000"),
        (Fraction(1, 3), "0.3333"),
        (-0.0, "0"),
        (1.5e-5, "1.5e-5"),
        (10**300, "1e300"),
        (Fraction(1, 3 * 10**400), "3.333e-401"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_short_number_keeps_its_whole_digits(number, text):
    assert short_number(number) == text


@pytest.mark.parametrize(("net", "drawn"), [("same", "┼"), ("other", "│")])
def test_lines_of_one_net_join_and_others_cross(net, drawn):
    across = arms_along(path_through([(0, 1), (2, 1)]), "same")
    down = arms_along(path_through([(1, 0), (1, 2)]), net)
    assert LIGHT[arms_by_cell([*across, *down])[1, 1]] == drawn


def test_a_tree_forks_downwards_and_to_the_right():
    assert "".join(fork(2, [0, 3, 4], growing=DOWN).values()) == "╭─┴┬╮"
    assert "".join(fork(2, [0, 3, 4], growing=RIGHT).values()) == "╭│┤├╰"
