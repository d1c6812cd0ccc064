"""Continuous variables in the panes."""

import pytest
from driver import drive
from support import started

from probtui.core.document.readings import Density
from probtui.sessions.views.overview import overview
from probtui.sessions.views.watched import watched
from probtui.tui.render.charts import density

LARGE = (200, 60)
FRUIT = [
    "var Subsidy",
    "P(subsidy) = 0.3",
    "Harvest ~ normal(5, sd=2)",
    "P(Cost | subsidy) = normal(8 - 0.5 * Harvest, sd=1)",
    "P(Cost | ¬subsidy) = normal(10 - 0.5 * Harvest, sd=1)",
]
WALK = ["X[0] ~ normal(0, var=1)", "X[t] ~ normal(X[t-1], var=4)", "Z[t] ~ normal(X[t], var=1)"]


def evidence(ui):
    return ui.app.screen.overview.state.evidence.summary()


def test_a_number_typed_on_a_density_observes_it():
    async def script(ui):
        await ui.press("f7", "down", "down", "down")
        await ui.rush("-", "3", ".", "5", "enter")
        assert evidence(ui) == ["Harvest=-3.5"]
        await ui.press("f7", "down")
        assert "Harvest  measured" in ui.text
        assert "● -3.5" in ui.text
        await ui.press("enter")
        assert evidence(ui) == []
        await ui.press("enter")
        assert ui.app.screen.prompt.value == "observe Harvest="

    drive(script, *FRUIT)


def test_a_click_on_the_axis_observes_its_number():
    async def script(ui):
        assert "6.9 ± 1.69  mixture of 2" in ui.text  # variance 2 within the cases, and 0.84 between them
        await ui.click("5 ─", "#posterior")
        assert evidence(ui) == ["Harvest=5"]
        assert "6.9 ± 1.36" in ui.text
        await ui.click("retract", "#posterior")
        assert evidence(ui) == []

    drive(script, *FRUIT, size=LARGE)


def test_the_asked_interval_is_shaded_for_that_question():
    async def script(ui):
        await ui.type("P(6 < Cost < 8 | Harvest=3)")
        readings = ui.app.screen.overview.readings
        (shaded,) = readings["Cost"].shaded
        assert shaded == pytest.approx((6, 8), abs=0.02)
        assert "⣿ 6 < Cost < 8" in ui.text
        assert "measured for this question" in ui.text
        await ui.press("escape")
        assert "⣿ 6 < Cost < 8" not in ui.text

    drive(script, *FRUIT, size=LARGE)


def test_the_network_pane_observes_and_retracts():
    async def script(ui):
        await ui.click("Harvest", "#network")
        assert "normal(5, sd=2)" in ui.text
        await ui.press("space")
        await ui.type("4")
        assert evidence(ui) == ["Harvest=4"]
        await ui.press("f6", "space")
        assert evidence(ui) == []
        await ui.press("number_sign", "enter")
        assert "normal(5, sd=2)" in ui.app.screen.prompt.value

    drive(script, *FRUIT, size=LARGE)


def test_the_evidence_pane_changes_and_retracts_each_kind():
    async def script(ui):
        await ui.press("f8", "right", "enter")
        assert ui.app.screen.prompt.value == "do X[0]=1"
        await ui.press("enter", "f8", "down", "delete")
        assert evidence(ui) == ["do(X[0]=1)", "X[1] < 9", "Z[1]=2.5", "Z[2]=1.9"]
        await ui.click("Z[2]=1.9", "#evidence")
        assert ui.app.screen.prompt.value == "observe Z[2]=1.9"
        await ui.press("f8", "delete")
        assert evidence(ui) == ["do(X[0]=1)", "X[1] < 9", "Z[1]=2.5"]

    drive(script, *WALK, "observe Z[1..] = [2.5, 1.9]", "do X[0]=1", "observe X[1] > 2", "observe X[1] < 9", size=LARGE)


def test_one_step_of_the_kalman_filter():
    """Russell & Norvig's figure 14.10."""
    found = overview(started(*WALK, "observe Z[1]=2.5").state, "auto")
    belief = found.readings["X[1]"]
    assert (belief.mean, belief.variance) == pytest.approx((25 / 12, 5 / 6))
    assert belief.prior
    assert watched(found, by_movement=True).others[-1].name == "Z[1]"


def test_an_unobserved_child_makes_no_mixture_of_its_causes():
    found = overview(started(*FRUIT, "P(buys | Cost) = sigmoid(6 - Cost)").state, "auto")
    assert [found.readings[name].components for name in ("Harvest", "Cost")] == [1, 2]


def test_a_variable_with_no_answer_says_why_and_the_others_show():
    async def script(ui):
        await ui.press("f7")
        assert "0 ± 1" in ui.text
        assert "is missing" in ui.text

    drive(script, "X ~ normal(0, sd=1)", "var Y continuous")


@pytest.mark.parametrize(
    ("mean", "variance", "text"),
    [(1e-17, 1, "0 ± 1"), (1e12, 1e-6, "1000000000000 ± 0.001"), (-3.89834, 0.0763**2, "-3.8983 ± 0.0763")],
)
def test_the_mean_is_as_fine_as_the_deviation(mean, variance, text):
    assert density.summary(Density(mean, variance), 3) == text
