"""Reading a typed answer in the way that the kind of the right answer calls for, and marking it."""

from contextlib import suppress
from dataclasses import replace

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted, listed
from probtui.core.derivation.choices.policy import PolicyTable
from probtui.core.document.answers import Answer, Listing, Numbers, Verdict
from probtui.core.probability.names import matching
from probtui.core.probability.query import Query
from probtui.core.tutor.choices import (
    mark_classes,
    mark_named_rows,
    mark_names,
    mark_one_set,
    mark_rows,
    mark_statement,
)
from probtui.core.tutor.mistakes.mistake import MistakesByRow
from probtui.core.tutor.verdicts import mark
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.tutoring.answer_text import verdicts_in
from probtui.sessions.commands.tutoring.check_lines import TypedAnswer
from probtui.sessions.commands.tutoring.typed_choices import mark_best
from probtui.sessions.commands.tutoring.typed_numbers import is_labelled, mark_numbers
from probtui.sessions.commands.tutoring.typed_policies import mark_policy
from probtui.sessions.commands.tutoring.typed_rows import has_several_sets, is_empty, named_rows
from probtui.sessions.language.constants import items
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


def is_markable(answer: Answer) -> bool:
    if isinstance(answer, Listing):
        return bool(answer.columns)
    if isinstance(answer, Numbers):
        return bool(answer.rows)
    return isinstance(answer, Verdict)


def mark_answer(
    context: CommandContext, right: Answer, typed: TypedAnswer, given: Query, mistakes: MistakesByRow
) -> Verdict:
    """`right` is markable, and `given` is the evidence that it rests on."""
    if isinstance(right, Verdict):
        return mark_statement(right, _says_yes(typed.node))
    if isinstance(right, Listing):
        return _mark_listing(context, right, typed)
    assert isinstance(right, Numbers)
    verdict = mark_best(context, right, typed, given) if right.gist == "best" else None
    if isinstance(right, PolicyTable):
        verdict = mark_policy(right, typed)
    if verdict:
        return verdict
    if right.gist != "all" and typed.is_one_number and not is_labelled(typed):
        right = replace(right, rows=right.rows[:1])
    return mark_numbers(context, right, typed, lambda submission: mark(right, submission, mistakes))


def _mark_listing(context: CommandContext, right: Listing, typed: TypedAnswer) -> Verdict:
    if right.faults_of_rows or (right.faults_of and has_several_sets(typed.node)):
        return mark_named_rows(right, named_rows(context, typed.node))
    if right.faults_of:  # here `none` says that no set will do, which is not to give the empty set
        says_none = typed.node.text.lower() == "none" and is_empty(context, typed.node)
        return mark_one_set(right, None if says_none else _names(context, right, typed))
    if list(right.columns) == ["variable"]:
        return mark_names(right, _names(context, right, typed))
    if right.groups:
        return mark_classes(right, _sets(typed.node))
    return mark_rows(right, _cells(right, typed))


def _says_yes(node: Node) -> bool:
    said = verdicts_in(node.text)
    if len(said) != 1:
        raise node.error("the answer to this question is yes or no")
    return said.pop()


def _names(context: CommandContext, right: Listing, typed: TypedAnswer) -> list[str]:
    """Spelled as the model or the listing spells them."""
    listed_names = [name for row in right.rows for name in row.key]
    if is_empty(context, typed.node):
        return []
    if typed.names is None:
        raise typed.node.error("the answer to this question is a list of names", "such as {A, B}, or {} for none")
    names = []
    for node in typed.names:
        found = matching(node.text, listed_names)
        names.append(listed_names[found[0]] if found else context.resolver.variable(node).name)
    return list(dict.fromkeys(names))


def _sets(node: Node) -> list[list[str]]:
    """`{0}, {1, 2}`, perhaps within further braces. A state of several variables is in round brackets."""
    parser = Parser(node.text)
    with suppress(ProbError):
        sets = parser.separated(parser.arithmetic)
        parser.finish()
        if len(sets) == 1 and sets[0].parts and all(part.text.startswith("{") for part in sets[0].parts):
            sets = list(sets[0].parts)
        if all(each.text.startswith("{") for each in sets):
            return [[", ".join(part.text for part in items(state)) for state in each.parts] for each in sets]
    raise node.error("the answer to this question is some sets of states", "such as {0}, {1, 2, 3}, {4}")


def _cells(right: Listing, typed: TypedAnswer) -> list[str]:
    count = sum(len(row.key) for row in right.rows)
    if typed.names is None or len(typed.names) != count:
        needs = f"the answer is {counted(len(right.rows), 'row')} of {listed(right.columns)}"
        raise typed.node.error(needs, "put each row in brackets, as in [[a, b], [c, d]]")
    return [node.text for node in typed.names]
