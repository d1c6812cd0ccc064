"""What must be told apart with no colour, with only ASCII, or on a small screen."""

from probtui.core.derivation.sequences.particle_walk import ParticleStage
from probtui.core.document.figures import Plot
from probtui.core.document.walk import Frame
from probtui.sessions.session import Session
from probtui.sessions.views.overview import Overview
from probtui.tui.render import stages
from probtui.tui.render.charts import plot
from probtui.tui.render.look_alikes import in_ascii
from probtui.tui.render.stages import particles


def frame_of(session: Session, line: str) -> Frame:
    view = session.run(line).view
    assert view
    return view.frame


def test_each_density_has_its_marker_at_its_peak() -> None:
    series = {"after": [(0, 0), (1, 2), (2, 0), (3, 0)], "before": [(0, 0), (1, 0), (2, 1), (3, 0)]}
    lines = ["".join(part.text for part in line) for line in plot.draw(Plot("", "x", series, is_density=True), 60)]
    peaks = {marker: next(row for row, line in enumerate(lines) if marker in line[:45]) for marker in "●◆"}
    assert peaks["●"] < peaks["◆"]


def test_weights_forks_and_integrals_have_their_own_stand_ins() -> None:
    assert in_ascii("● ∙ ⋅ ×") == "* o . x"
    assert in_ascii("□ ○ Φ ∫") == "[] o Phi Integral"


def test_twenty_particles_are_all_drawn_on_a_small_stage() -> None:
    session = Session()
    session.run("load weather")
    lines = ["walk filter Weather using particles n=20 seed=1", *("next" for _ in range(20))]
    shown = [frame_of(session, line).stage for line in lines]
    drawn = [particles.draw(stage, 77, 15) for stage in shown if isinstance(stage, ParticleStage)]
    assert drawn and not any("of 20" in part.text for lines in drawn for line in lines for part in line)


def test_a_belief_narrows_on_the_whole_stage() -> None:
    session = Session()
    for line in ("new", "Bias ~ beta(2, 3)", "Heads ~ binomial(10, Bias)", "walk update Heads=7, Heads=4"):
        session.run(line).raise_if_failed()
    frame = frame_of(session, "next")
    assert frame.caption == "With 4 successes and 6 failures, Bias goes from beta(9, 6) to beta(13, 12)."
    assert frame.stage and len(stages.draw(frame.stage, 117, 28)) == 28


def test_what_is_hidden_in_time_is_hidden_at_every_time() -> None:
    session = Session()
    for line in ("load weather", "hidden Weather"):
        session.run(line).raise_if_failed()
    hidden = Overview.blank(session.state).hidden
    assert {"Weather[0]", "Weather[8]"} <= hidden and "Umbrella[0]" not in hidden
