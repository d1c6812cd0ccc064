import numpy as np
import pytest
from support import RandomModel, answer, given, refusal, run, started, values, working

from probtui.core.inference.sampling import Chance, Sampler


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("method", ["rejection", "weighting", "gibbs"])
def test_estimates_lie_within_their_standard_errors(method, seed):
    model = RandomModel(seed)
    evidence = model.evidence(seed % 3)
    result = run(model.session(), f"P(V0{given(evidence)}) using {method} n=20000 seed={seed}")
    for found, error, right in zip(
        values(result), result.to_json()["standard_errors"], model.posterior("V0", evidence)
    ):
        assert abs(found - right) <= 4.5 * error + 1e-3
    working(result)


def test_gibbs_is_right_where_zeros_would_trap_it():
    result = answer("load asia", "P(lung | xray, dysp) using gibbs n=40000 seed=1")
    assert result.value == pytest.approx(answer("load asia", "P(lung | xray, dysp)").value, abs=0.015)
    assert "redrawn together" in result.notes[1]
    sticky = started("var A, B", "P(a) = 0.3", "P(B | A) = <0.999999, 0.000001, 0.000001, 0.999999>")
    assert "hardly move" in refusal(sticky, "P(a) using gibbs seed=1")


def test_the_same_seed_gives_the_same_samples_at_any_pace():
    network = started("load train").state.network
    slow, fast = (Sampler(network.ancestral(network.tables), (), False, Chance(7)) for _ in range(2))
    assert np.array_equal([slow.draw(1).world["Train"][0] for _ in range(50)], fast.draw(50).world["Train"])


def test_the_users_draws_are_compared_exactly():
    assert answer("load train", "sample draws=[0.75, 0.1, 0.5, 0.95]").rows[0].key == (
        "light",
        "yes",
        "on time",
        "miss",
    )
    assert answer("load train", "sample draws=[0.9, 0.1, 0.5, 0.6]").rows[0].key == ("heavy", "no", "delayed", "miss")
    result = answer("load train", "P(Rain | delayed) using weighting draws=[0.1, 0.1, 0.1, 0.95, 0.5, 0.1]")
    assert values(result) == pytest.approx([2 / 7, 0, 5 / 7])
    assert "(2/10) / (7/10) = 2/7" in working(result)


def test_no_survivor_suggests_weighting():
    session = started("var Rare, Other", "P(rare) = 1e-9", "P(Other | Rare) = <0.3, 0.7, 0.6, 0.4>")
    assert "weighting" in refusal(session, "P(other | rare) using rejection n=100 seed=1")


def test_loopy_gives_the_lectures_figures_and_is_exact_on_a_polytree():
    assert values(answer("load train", "P(Rain | delayed) using loopy")) == pytest.approx(
        [0.4583, 0.3069, 0.2348], abs=1e-4
    )
    assert "not converged" in answer("load train", "P(Rain | delayed) using loopy rounds=2").notes[0]
    assert values(answer("load burglary", "posterior | j, m using loopy")) == pytest.approx(
        values(answer("load burglary", "posterior | j, m"))
    )


def test_worlds_too_rare_to_be_drawn_do_not_give_a_confident_answer():
    lines = ["var A, B, E", "P(a) = 0.00001", "P(B | A) = <0.999999, 0.000001, 1e-9, 0.999999999>"]
    session = started(*lines, "P(E | B) = <0.999, 0.001, 0.00001, 0.99999>")
    for seed in range(4):
        assert "exact method" in refusal(session, f"P(A | e) using gibbs seed={seed}")
    assert "Do not trust" in run(session, "P(A | e) using weighting n=1000 seed=1").notes[-1]
