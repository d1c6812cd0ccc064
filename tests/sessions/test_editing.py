"""Arrows, states, names and rows can change with no number lost."""

import pytest
from support import RandomModel, fractions, refusal, run, started, values

from probtui import Session
from probtui.sessions.storage.script import HEADER

RICH = [
    "var Cold, Flu, Fever, Wet, Windy",
    "var Die in 1..3",
    "P(cold) = 0.2",
    "P(flu) = 0.1",
    "P(Die) = <0.2, 0.3, 0.5>",
    "P(Fever | Cold, Flu) = noisy_or(0.4, 0.8, leak=0.01)",
    "P(Wet, Windy) = <0.1, 0.2, 0.3, 0.4>",
    "Ill := cold or Flu=true",
    "Score := Die + 2 * wet",
    "observe Die + Score > 2, cold or not windy",
    "observe Fever likelihood <3, 1>",
    "observe P(Wet) = <0.3, 0.7>",
    "do Flu=false",
    "loss rest | Cold, Die = <1, 2, 3, 4, 5, 6>",
    "loss work | Flu, Wet = <9, 8, 2, 1>",
    "factor f(Cold, Die) = <1, 2, 3, 4, 5, 6>",
]


def everything(session):
    return [values(run(session, line)) for line in ("posterior", "decide")]


@pytest.mark.parametrize("seed", range(8))
def test_an_arrow_a_new_state_and_another_order_change_no_answer(seed):
    model = RandomModel(seed)
    session, evidence = model.session(), model.evidence(2)
    run(session, *(f"observe {name}=s{state}" for name, state in evidence.items()))
    for _ in range(4):
        session.run(" -> ".join(model.random.sample(model.names, 2)))
    for name in model.names:
        states = [*(f"s{state}" for state in range(model.sizes[name])), "new"]
        run(session, f"var {name} in {{{', '.join(model.random.sample(states, len(states)))}}}")
    expected = {(f"s{state}",): chance for state, chance in enumerate(model.posterior("V0", evidence))}
    assert dict(run(session, "P(V0)").rows) == {**expected, ("new",): 0}
    assert dict(run(session, f"var V0 in {{{', '.join(key for (key,) in expected)}}}", "P(V0)").rows) == expected


@pytest.mark.parametrize(
    "line",
    [
        *(f"rename {name} to New name" for name in ("Cold", "Flu", "Fever", "Wet", "Windy", "Die", "Ill", "Score")),
        *("rename Cold=true to on", "rename Wet=false to dry", "rename Die=2 to two", 'rename Die to "a, b"'),
        *("Die -> Fever", "Wet -> Fever", "Cold -> Windy", "Die -> Ill"),
    ],
)
def test_everything_follows_and_can_be_written(line, tmp_path):
    session = started(*RICH)
    before = everything(session)
    run(session, line)
    assert everything(session) == before
    conditions = [f"observe {condition}" for condition in session.state.evidence]
    run(session, f"write {tmp_path}/m.prob", "factor g = normalise(f)")
    assert everything(started(f"load {tmp_path}/m.prob", *conditions)) == before
    assert everything(started(*RICH, line, "undo")) == before


def test_formulas_and_special_tables_stay_what_they_were():
    network = started(*RICH, "rename Cold to Chill", "rename Wet to Damp", "rename Die to D").state.model
    assert [network[name].formula for name in ("Ill", "Score")] == ["Chill or Flu=true", "D + 2 * Damp"]
    assert network["Fever"].strengths == tuple(fractions("2/5 4/5"))
    assert network["Windy"].source.name == "P(Damp, Windy)"


def test_scenarios_and_pins_follow():
    session = started("load train", "observe none, delayed")
    notebook = session.state.notebook._replace(scenarios={"late": session.state.evidence}, pinned=("Rain", "Train"))
    session.state = session.state.with_notebook(notebook)
    run(session, "rename Rain to Sky", "rename none to dry", "delete Train")
    assert list(map(str, session.state.notebook.scenarios["late"])) == ["Sky=dry"]
    assert session.state.notebook.pinned == ("Sky",)


def test_a_model_in_time_keeps_its_numbers_and_its_series():
    session = started("load weather", "observe Weather[2]=sun or Weather[3]=sun")
    before = values(run(session, "P(Weather[4])"))
    run(session, "rename Weather to Sky", "rename Umbrella=yes to seen", "var Umbrella[t] in {no, lost, seen}")
    assert values(run(session, "Sky[t-1] -> Umbrella[t]", "P(Sky[4])")) == before


def test_facts_follow():
    session = started("given P(cloudy | rain) = 80%", "given P(cloudy) = 0.4", "given P(rain) = 0.1")
    assert values(run(session, "rename rain to wet", "P(wet | cloudy)")) == fractions("1/5")
    assert "speaks of wet" in refusal(session, "delete wet")


def test_learned_counts_follow_and_files_may_have_the_former_names():
    plain = started("learn tennis using naive", "update tennis")
    renamed = started("learn tennis using naive", "rename Play to Game", "rename sunny to bright", "update tennis")
    assert values(run(renamed, "P(Game | bright)")) == values(run(plain, "P(Play | sunny)"))
    assert values(run(renamed, "classify tennis")) == values(run(plain, "classify tennis"))


def test_a_worksheet_states_an_edited_learned_model(tmp_path):
    lines = ["learn tennis using naive", "rename Play to Game", "rename sunny to bright", "delete Wind"]
    session = started(*lines, "merge Outlook {rain, overcast} as dull", "P(Game | dull)", f"export {tmp_path}/k.prob")
    assert values(run(started(f"load {tmp_path}/k.prob"), "P(Game | dull)")) == values(run(session, "P(Game | dull)"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Appointment -> Rain", "cycle: Rain → Train → Appointment → Rain"),
        ("var Rain in {none, light}", "`merge Rain {light, heavy} as light`"),
        ("var Rain in {dry, light, heavy}", "`rename Rain=none to dry`"),
        ("rename Rain to train", "Train is taken"),
        ("rename Rain=none to light", "`merge Rain {none, light} as light`"),
        ("rename Rain to time to go", "either `to`"),
        ("rename Rain to Sky[t]", "a time"),
        ("merge Rain {light, heavy} as none", "already"),
        ("merge Rain {light} as wet", "two states"),
        ("remove Rain", "`delete Rain`"),
        ("remove Rain -> Train -> Appointment", "one arrow"),
        ("P(heavy) = 0.3", "others=rescale"),
        ("P(Rain) = <0.6, 0.6, ?>", "sum to 1.2"),
        ("P(Rain) = <0.6, ?>", "3 numbers"),
        ("forget P(heavy)", "erased whole"),
        ("forget P(Rain | delayed)", "no parent"),
    ],
)
def test_what_would_lose_numbers_or_is_unclear_is_refused(line, message):
    assert message in refusal(started("load train"), line)


def test_rows_and_cells():
    session = started("load train")
    assert values(run(session, "P(heavy) = 0.55 others=rescale", "P(Rain)")) == fractions("7/20 1/10 11/20")
    assert values(run(session, "P(Rain) = <?, 0.1, 0.1>", "P(heavy) = 0.4", "P(Rain)")) == fractions("1/2 1/10 2/5")
    for line in ("forget P(Maintenance | light)", "P(Maintenance | light) = <?, ?>"):
        run(session, line)
        assert "P(Maintenance | Rain=light) is missing" in refusal(session, "P(Train)")
        assert values(run(session, "P(Maintenance=yes | heavy)")) == fractions("1/10")
        run(session, "undo")


def test_a_session_saved_when_new_states_erased_the_tables_still_replays(tmp_path):
    old = ["load train", "observe heavy", "var Rain in {none, light}", "P(none) = 0.9", "P(Rain=light)"]
    (tmp_path / "old.prob").write_text("\n".join([HEADER, *old, ""]))
    assert values(run(Session(), f"load {tmp_path}/old.prob", "P(Rain=light)")) == fractions("1/10")


def test_a_session_saved_now_replays_with_its_numbers_kept(tmp_path):
    started("load train", "var Rain in {storm, heavy, light, none}  # worse", f"save {tmp_path}/new.prob")
    assert values(run(Session(), f"load {tmp_path}/new.prob", "P(Rain)")) == fractions("0 1/10 1/5 7/10")
