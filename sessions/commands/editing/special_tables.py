"""Typing a joint table or a noisy-OR."""

from fractions import Fraction

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number
from probtui.core.base.words import counted, listed, spelled
from probtui.core.models.joint import Joint, JointPart
from probtui.core.models.noisy_or import NoisyOr
from probtui.core.probability.cells import TypedRow
from probtui.core.probability.cpd import CPD, check_probability, check_size, distribution
from probtui.core.probability.names import choose
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.table_syntax import (
    Body,
    Condition,
    as_one_world,
    echo,
    to_go,
    typed_distribution,
    typed_numbers,
)
from probtui.sessions.language.syntax import Node


def define_joint(editor: Editor, settings: Condition, right: Node, body: Body) -> list[str]:
    if right.parts:
        raise right.error("a joint table cannot have conditions", "give each variable's table instead")
    if body.kind == "call":
        raise body.node.error("a joint table needs numbers", "write <…>, with the last variable varying fastest")
    check_size(list(settings))
    if body.kind == "cell":
        return _joint_cell(editor, as_one_world(settings), body.node)
    for variable, state in settings.items():
        if state is not None and not (variable.is_boolean and state == variable.truth):
            raise ProbError(
                "a list gives the whole joint table, so name only the variables",
                f"write {variable.name}, or give one cell one number",
            )
    blank = Joint.blank(list(settings))
    with body.node.blamed():
        if body.kind == "uniform":
            row, note = distribution([Fraction(1, len(blank.cases))] * len(blank.cases), blank.cases, blank.name)
        else:
            row, note = typed_distribution(typed_numbers(editor, body, blank.variables), body, blank.cases, blank.name)
    replaced = [variable.name for variable in blank.variables if not editor.network[variable.name].is_blank]
    _put_joint(editor, Joint(blank.variables, TypedRow.of(row)))
    instead = f", in place of the numbers of {listed(replaced)}" if replaced else ""
    return [f"Set the joint table {blank.name}{instead}.", *filter(None, [note])]


def _joint_cell(editor: Editor, world: dict[Variable, int], number: Node) -> list[str]:
    tables = [editor.network[variable.name] for variable in world]
    joint = Joint.behind(tables)
    if not joint:
        if taken := [table.name for table in tables if not table.is_blank or isinstance(table, JointPart)]:
            raise ProbError(
                f"{taken[0]} has numbers already, which a new joint table would erase",
                f"`forget {spelled(taken[0])}` first; to mark an answer, begin the line with `check`; "
                "to state facts that fit no table, use `given`",
            )
        joint = Joint.blank(list(world))
    with number.blamed():
        joint = joint.with_cell(world, editor.number(number))
    _put_joint(editor, joint)
    return [echo(joint.name, joint.cells) + to_go(joint.missing_count, "cell")]


def _put_joint(editor: Editor, joint: Joint) -> None:
    for variable in joint.variables:
        table = editor.network[variable.name]
        if not set(table.parents) <= set(joint.variables):
            editor.reparent(table, [])
        editor.put(CPD(variable))  # first with no arrows, which might run against the new ones
    for part in joint.chain_rule():
        editor.put(part)


def define_noisy_or(editor: Editor, table: CPD, settings: Condition, body: Body) -> list[str]:
    function, *arguments = body.node.parts
    with function.blamed():
        choose(function.text, ["noisy_or"], "kind of table")
    *causes, _ = settings
    for variable, state in settings.items():
        if variable.truth is None:
            raise ProbError(f"noisy-OR needs true/false variables, and {variable.name} is not one")
        if state not in (None, variable.truth):
            raise ProbError("noisy-OR gives a whole table, so name only the variables", f"write {variable.name}")
    strengths = [node for node in arguments if node.kind != "keyword"]
    leaks = [*body.leaks, *(_leak(node) for node in arguments if node.kind == "keyword")]
    if len(leaks) > 1:
        raise leaks[0].error("leak= is given twice", "keep one of them")
    if len(strengths) != len(causes):
        raise body.node.error(
            f"noisy_or needs {counted(len(causes), 'number')}, not {len(strengths)}",
            "for each cause, the chance that it alone suffices",
        )
    leak = _chance(editor, leaks[0]) if leaks else Fraction(0)
    editor.put(NoisyOr(table.variable, causes, [_chance(editor, node) for node in strengths], leak))
    return [f"{table.name} is a noisy-OR of {listed(cause.name for cause in causes)}."]


def _leak(keyword: Node) -> Node:
    name, value = keyword.parts
    with name.blamed():
        choose(name.text, ["leak"], "option of noisy_or")
    return value


def _chance(editor: Editor, node: Node) -> Number:
    number = editor.number(node)
    with node.blamed():
        check_probability(number)
    return number
