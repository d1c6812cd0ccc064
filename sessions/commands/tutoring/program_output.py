"""`check output`: marking what a student's own heredity.py or pagerank.py printed."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed, printable
from probtui.core.formats.links.edge_list import read_links
from probtui.core.formats.pedigree import read_family
from probtui.core.formats.program_output import ProgramOutput, read_output
from probtui.core.models.heredity import Family, Genetics
from probtui.core.models.pagerank import Ranking
from probtui.core.tutor.cs50.heredity_output import mark_heredity
from probtui.core.tutor.cs50.pagerank_output import mark_pagerank
from probtui.core.tutor.cs50.report import Findings, verdict
from probtui.sessions import examples
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State

_SOURCES = {"heredity": ("family", "FILE.csv"), "pagerank": ("corpus", "FOLDER")}


class CheckOutput(NamedTuple):
    file: Node

    @staticmethod
    def parse(parser: Parser) -> "CheckOutput":
        return CheckOutput(parser.path())

    def run(self, context: CommandContext) -> Outcome:
        with self.file.blamed():
            path = context.source(self.file)
            output = read_output(path)
            title, findings = printable(path.name), Findings()
            if output.people or output.ranks:
                subject, findings = (_heredity if output.people else _pagerank)(context.state, output)
                title = f"{title}, against {subject}"
        return Outcome(verdict(title, output, findings), repeats=True)  # it is no question for a worksheet


def _heredity(state: State, output: ProgramOutput) -> tuple[str, Findings]:
    bundled = {name: read_family(examples.FOLDER / f"{name}.csv")[0] for name in examples.TABLES["heredity"]}
    names = {title: [person.name for person in people] for title, people in bundled.items()}
    family = state.model
    if not isinstance(family, Family):
        title = _recognised("heredity", output.people, names)
        findings = mark_heredity(Family(bundled[title], Genetics(), title), output.people)
        return title, _with_recognition(findings, "heredity", title)
    if family.is_edited:
        raise ProbError("the family's tables have been edited", "read it again with `heredity`, or `undo`")
    _require_same("heredity", output.people, family.title, family.people, names)
    return family.title, mark_heredity(family, output.people)


def _pagerank(state: State, output: ProgramOutput) -> tuple[str, Findings]:
    bundled = {name: read_links(examples.FOLDER / f"{name}.csv") for name in examples.TABLES["pagerank"]}
    names = {title: web.pages for title, web in bundled.items()}
    labels = [label for figures in output.ranks.values() for label in figures]
    pages = dict.fromkeys([label for label in labels if label.endswith(".html")] or labels)
    ranking = state.notebook.ranking
    if ranking is None:
        title = _recognised("pagerank", pages, names)
        findings = mark_pagerank(Ranking(bundled[title]), output.ranks, output.samples)
        return title, _with_recognition(findings, "pagerank", title)
    _require_same("pagerank", pages, ranking.web.title, ranking.web.pages, names)
    findings = mark_pagerank(ranking, output.ranks, output.samples)
    if ranking.personal is not None:
        findings.remarks.append("CS50's surfer jumps to any page, so the personal pages were left out.")
    return ranking.web.title, findings


def _recognised(command: str, printed: Collection[str], bundled: Mapping[str, Collection[str]]) -> str:
    """The one bundled example that has all the names printed."""
    titles = [title for title, names in bundled.items() if set(printed) <= set(names)]
    if len(titles) == 1:
        return titles[0]
    kind, source = _SOURCES[command]
    could_be = f"could be {listed(titles, 'or')}" if titles else "are those of no bundled one"
    hint = f"type `{command} {source}` first, with what your program read"
    raise ProbError(f"no {kind} is loaded, and the names printed {could_be}", hint)


def _with_recognition(findings: Findings, command: str, title: str) -> Findings:
    kind, _ = _SOURCES[command]
    findings.remarks.append(f"No {kind} is loaded. The names are those of the bundled {title}, so that was used.")
    if findings.advice:
        findings.advice.insert(0, f"To look further, first type `{command} {title}`.")
    return findings


def _require_same(
    command: str, printed: Collection[str], title: str, loaded: Collection[str], bundled: Mapping[str, Collection[str]]
) -> None:
    """The output of a run on another input would be wrong throughout, for no fault of the program."""
    found, expected = set(printed), set(loaded)
    if found <= expected:
        return
    kind, source = _SOURCES[command]
    other = next((name for name, names in bundled.items() if found == set(names)), None)
    if other or found.isdisjoint(expected):
        message = f"this output is for {listed(printed, most=4)}, and the {kind} loaded is {title}"
        raise ProbError(message, f"type `{command} {other or source}` first")
