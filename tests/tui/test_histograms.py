"""A variable with many whole-number states is a histogram in both panes."""

import pytest
from driver import drive
from scipy import stats

from probtui.core.document.histogram import Histogram
from probtui.tui.render.charts import histogram
from probtui.tui.render.spans import width

MODEL = ("Heads ~ binomial(200, 0.3)", "Kept ~ binomial(Heads, 1/2)")


def test_both_panes_mark_the_mean_and_keep_the_prior_behind():
    async def script(ui):
        assert ui.text.count("mean 60") == 2 and "░" not in ui.text
        await ui.type("observe Kept=40")
        assert ui.text.count("mean 68.24") == 2 and "░" in ui.text

    drive(script, *MODEL, size=(200, 60))


def test_the_keys_pass_over_the_bars_to_the_likeliest_state():
    async def script(ui):
        await ui.click("Heads", within="#posterior")
        ui.app.screen.query_one("#posterior").focus()
        await ui.press("down", "enter")
        assert [str(event) for event in ui.app.session.state.evidence.observed] == ["Heads=60"]

    drive(script, *MODEL, size=(200, 60))


@pytest.mark.parametrize("room", [1, 5, 9, 21, 70])
@pytest.mark.parametrize("n", [7, 1000])
def test_it_fills_exactly_its_room(n, room):
    shown = Histogram.of(tuple(map(str, range(n + 1))), stats.binom(n, 0.3).pmf(range(n + 1)).tolist())
    lines = histogram.draw(shown, room, 7, lambda _: None)
    assert [width(line) for line in lines] == [room for _ in range(7)]
