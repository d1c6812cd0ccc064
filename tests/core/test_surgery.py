"""Deleting, removing, merging and reversing, against the whole joint distribution."""

import math
from collections import Counter
from fractions import Fraction

import pytest
from marker import assert_every_equation_holds
from support import RandomModel, fractions, refusal, run, started, values, working

SEEDS = range(12)


def joint_of(session, names):
    rows = run(session, f"P({', '.join(names)})").rows
    return {row.key: row.value for row in rows if row.value}


def marginal(model, names, label=lambda name, state: f"s{state}"):
    found = Counter()
    for world, weight in model.joint:
        found[tuple(label(name, world[name]) for name in names)] += weight
    return +found


def projected(joint, names, parents):
    """The distribution that has these parents, and the joint's own conditionals. Only where the joint is positive."""

    def weight(key, members):
        places = [names.index(member) for member in members]
        return sum(value for other, value in joint.items() if all(other[at] == key[at] for at in places))

    return {
        key: math.prod(weight(key, [name, *parents[name]]) / weight(key, parents[name]) for name in names)
        for key in joint
    }


def assert_is_projection(session, result, old, names, parents):
    expected, new = projected(old, names, parents), joint_of(session, names)
    assert {key: new[key] for key in old} == expected
    assert sum(new.values()) == 1
    (row,) = result.rows
    assert row.key == ("divergence",)
    assert row.value == pytest.approx(sum(old[key] * math.log2(old[key] / new[key]) for key in old), abs=1e-12)
    assert (row.value == 0) == (new == old)


def arrows(model):
    return [(parent, child) for child in model.names for parent in model.parents[child]]


@pytest.mark.parametrize("seed", SEEDS)
def test_removing_an_arrow_projects_the_joint_and_costs_what_the_ranking_says(seed):
    model = RandomModel(seed, size=4)
    session, old = model.session(), marginal(model, model.names)
    for parent, child in arrows(model):
        ranking = run(session, "remove")
        assert values(ranking) == pytest.approx(sorted(values(ranking)))
        result = run(session, f"remove {parent} -> {child}")
        parents = {**model.parents, child: [other for other in model.parents[child] if other != parent]}
        assert_is_projection(session, result, old, model.names, parents)
        assert dict(ranking.rows)[parent, child] == pytest.approx(result.rows[0].value)
        assert_every_equation_holds(result.steps)
        run(session, "undo")


@pytest.mark.parametrize("seed", SEEDS)
def test_deleting_projects_the_joint_of_the_rest(seed):
    model = RandomModel(seed, size=4)
    session = model.session()
    for gone in model.names:
        result = run(session, f"delete {gone}")
        rest = [name for name in model.names if name != gone]
        parents = {name: [other for other in model.parents[name] if other != gone] for name in rest}
        assert_is_projection(session, result, marginal(model, rest), rest, parents)
        assert_every_equation_holds(result.steps)
        run(session, "undo")


@pytest.mark.parametrize("seed", SEEDS)
def test_merging_projects_the_joint_of_the_new_states(seed):
    model = RandomModel(seed, size=4)
    session = model.session()
    for merged in model.names:
        last = model.sizes[merged] - 1
        result = run(session, f"merge {merged} {{s0, s{last}}} as m")

        def label(name, state, merged=merged, last=last):
            return "m" if name == merged and state in (0, last) else f"s{state}"

        assert_is_projection(session, result, marginal(model, model.names, label), model.names, model.parents)
        assert_every_equation_holds(result.steps)
        run(session, "undo")


@pytest.mark.parametrize("seed", SEEDS)
def test_reversing_keeps_the_joint_unless_another_path_forbids_it(seed):
    model = RandomModel(seed)
    session = model.session()

    def reaches(start, end):
        return start == end or any(reaches(start, parent) for parent in model.parents[end])

    for parent, child in arrows(model):
        line = f"reverse {parent} -> {child}"
        if any(reaches(parent, other) for other in model.parents[child] if other != parent):
            assert f"→ {child} → {parent}" in refusal(session, line)
            continue
        assert_every_equation_holds(run(session, line).steps)
        assert child in session.state.model.graph[parent]
        assert joint_of(session, model.names) == marginal(model, model.names)
        run(session, "undo")


@pytest.mark.parametrize("seed", SEEDS)
def test_with_rows_missing_each_number_worked_out_is_that_of_the_whole_model(seed):
    model = RandomModel(seed, zeros=False)
    kept = [line for line in model.lines if line.startswith("var") or model.random.random() < 0.85]
    drawn = [f"{parent} -> {child}" for parent, child in arrows(model)]
    whole, half = (started(*lines[:5], *drawn, *lines[5:]) for lines in (model.lines, kept))
    edits = [f"{verb} {arrow}" for verb in ("remove", "reverse") for arrow in drawn]
    edits += [line for name in model.names for line in (f"delete {name}", f"merge {name} {{s0, s1}} as m")]
    for line in edits:
        if not whole.run(line).ok:
            continue
        working(run(half, line))
        for table in half.state.model:
            for index in table.cells.rows:
                for cell, right in zip(table.cells.row(index), whole.state.model[table.name].cells.row(index)):
                    assert cell in (None, right)
        run(whole, "undo"), run(half, "undo")


def test_a_case_that_cannot_occur_is_weighed_by_the_prior():
    session = started(
        "var A, B, C",
        "P(a) = 1/4",
        "P(b) = 1",
        "P(c | A, B) = <0.1, 0.2, 0.5, 0.6>",
    )
    assert "P(C | B=false) cannot occur" in " ".join(run(session, "remove A -> C").notes)
    assert values(run(session, "P(c | do(B=false))")) == [Fraction(1, 2)]


def test_arrows_alone_can_be_edited():
    session = started("A -> B -> C", "D -> B", "reverse A -> B", "remove B -> C", "delete D")
    assert session.state.model.graph == {"A": ("B",), "B": (), "C": ()}
    assert "no arrow from A to B / there is one from B to A" in refusal(session, "remove A -> B")


def test_no_divergence_is_claimed_for_a_table_with_no_numbers():
    session = started("A -> B", "A -> C", "P(a) = 0.3", "P(c | A) = <0.1, 0.5>")
    result = run(session, "delete A")
    assert not result.rows
    assert "while rows are missing" in result.notes[-1]
    assert values(run(session, "P(c)")) == fractions("19/50")


def test_rows_that_agree_need_no_weights():
    session = started("var A, B", "P(b) = 0.3", "A -> B")
    assert values(run(session, "remove A -> B")) == [0]
    assert values(run(session, "P(b)")) == fractions("3/10")


def test_parameters_stay_exact():
    session = started("param p", "var A, B", "P(a) = p", "P(b | A) = <1, 1/2>")
    before = values(run(session, "P(a | b)"))
    assert values(run(session, "reverse A -> B", "P(a | b)")) == before
    chance = values(run(session, "P(a)"))
    assert "with parameters" in run(session, "remove B -> A").notes[-1]
    assert values(run(session, "P(a | b)")) == chance


def test_in_time_an_edit_holds_at_every_time_or_is_refused():
    session = started("load weather")
    before = values(run(session, "P(Weather[3])"))
    assert "one time to the next" in refusal(session, "remove Weather[t] -> Umbrella[t]")
    assert values(run(session, "reverse Weather[t] -> Umbrella[t]", "P(Weather[3])")) == before
    assert values(run(session, "undo", "delete Umbrella", "P(Weather[1])")) == fractions("11/20 9/20")


def test_a_lumpable_chain_can_be_merged():
    session = started(
        "var X[t] in {a, b, c}",
        "P(X[0]) = <0.2, 0.3, 0.5>",
        "P(X[t] | X[t-1]) = <<0.1, 0.2, 0.7>, <0.4, 0.1, 0.5>, <0.4, 0.3, 0.3>>",
    )
    before = values(run(session, "P(X[4]=a)"))
    assert values(run(session, "merge X {b, c} as d", "P(X[4]=a)")) == before


def test_deleting_takes_what_speaks_of_the_variable():
    session = started("load train", "observe delayed, miss", "loss walk | Train = <0, 2>", "loss taxi = 3")
    notes = run(session, "delete Train").notes
    assert "Retracted Train=delayed." in notes
    assert list(session.state.notebook.losses) == ["taxi"]
    assert list(map(str, session.state.evidence)) == ["Appointment=miss"]


def test_merging_carries_the_evidence_that_it_can():
    session = started("load train", "observe light", "merge Rain {light, heavy} as wet")
    assert list(map(str, session.state.evidence)) == ["Rain=wet"]
    run(session, "load train", "observe P(Rain) = <0.2, 0.3, 0.5>", "merge Rain {light, heavy} as wet")
    assert values(run(session, "P(wet)")) == fractions("4/5")
    result = run(session, "load train", "observe Rain likelihood <1, 2, 3>", "merge Rain {light, heavy} as wet")
    assert "Retracted Rain likelihood <1, 2, 3>." in result.notes
