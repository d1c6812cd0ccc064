"""Marking what pagerank.py printed: iteration allowing for the course's stopping rule, and sampling by its error."""

from collections.abc import Iterator, Mapping
from itertools import islice
from operator import itemgetter
from pathlib import PurePath
from statistics import NormalDist

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.base.words import counted, listed, quoted
from probtui.core.document.figures import Grid, Marked
from probtui.core.formats.program_output import Figures
from probtui.core.models.pagerank import CS50_TOLERANCE, Ranking
from probtui.core.tutor.cs50.figures import MOST_ROUNDS, long_run_shares, visit_variances
from probtui.core.tutor.cs50.pagerank_bugs import buggy_rounds, buggy_surfers, outputs
from probtui.core.tutor.cs50.report import (
    MOST_TABLE_ROWS,
    Bug,
    Comparison,
    Findings,
    coarseness,
    not_numbers,
    places_of,
    rounding_margin,
)

_FALSE_ALARMS = 1 / 2000  # the share of a right program's runs that may fail by chance, over all pages together
_STRAY_VISITS = 5  # the first page is not typical, and small counts have a longer tail than the normal curve
_TELLING_VISITS = 100  # to a page; with fewer, its share may be off by a third
_MISFIT_PLACES = 6  # bugs that give the same shares then tie, and the more usual comes first
_LATER_ROUNDS = 100  # after the course's rule stops; a stricter rule has stopped by then
_RANK_SHARE = 0.1  # of a small rank, the course's tolerance says nothing, so it may be off by this share at most
_MOST_DIAGNOSED_PAGES = 60  # each bug costs hundreds of rounds
_BLAME = {"Sampling": "Possible bug in sampling: ", "Iteration": "Likely bug in iteration: "}  # samples fit loosely


def mark_pagerank(ranking: Ranking, sections: Mapping[str, Figures], samples: int) -> Findings:
    findings = Findings()
    ranking = Ranking(ranking.web, ranking.damping, exact=False)
    for method in ("Sampling", "Iteration"):
        if method not in sections:
            findings.remarks.append(f"There are no results from {method.lower()}, so it was not marked.")
            continue
        section = _Section(method, ranking, sections[method], findings)
        if method == "Sampling":
            _mark_sampling(section, samples)
        else:
            _mark_iteration(section)
    findings.faults += not_numbers(findings.comparisons)
    return findings


class _Section:
    """The ranks printed by one method."""

    def __init__(self, method: str, ranking: Ranking, figures: Figures, findings: Findings) -> None:
        self.method, self.ranking, self.findings = method, ranking, findings
        self.pages = ranking.web.pages
        self.figures = self._without_strays(figures)
        self.margin = rounding_margin(self.figures.values())
        self.is_printed = np.array([page in self.figures for page in self.pages])
        self.values = np.array([self.figures[page].value if page in self.figures else 0.0 for page in self.pages])
        self.total = sum(self.values.tolist())
        findings.compare_names(self.pages, self.figures, f"{method}: ")

    def _without_strays(self, figures: Figures) -> Figures:
        """Beside pages such as 1.html, `total: 1.0` is a debugging line and no page."""
        suffixes = {PurePath(page).suffix for page in self.pages}
        strays = {label for label in figures if PurePath(label).suffix not in suffixes}
        self.findings.passed_over += [figures[label].line for label in strays]
        return {label: figure for label, figure in figures.items() if label not in strays}

    def within(self, ranks: Array, allowed: Array | float = 0.0) -> Array:
        return np.asarray(abs(self.values - ranks) <= allowed + self.margin)

    def fits(self, ranks: Array, allowed: Array | float = 0.0) -> bool:
        """As far as it was printed."""
        return bool(self.within(ranks, allowed)[self.is_printed].all())

    def sums_to_one(self, allowed: float) -> bool:
        return not self.is_printed.all() or abs(self.total - 1) <= allowed + len(self.pages) * self.margin

    def compare(self, heading: str, allowed: Array) -> None:
        """Each figure against the limit."""
        limit, places = self.ranking.converged, places_of(self.figures.values())
        holds = self.within(limit, allowed) & self.is_printed
        comparisons = [
            Comparison((self.method.lower(), page), self.figures.get(page), float(right), bool(is_right))
            for page, right, is_right in zip(self.pages, limit, holds)
        ]
        order = np.argsort(holds, kind="stable") if len(holds) > MOST_TABLE_ROWS else np.arange(len(holds))
        rows = [
            (self.pages[at], comparisons[at].cell, f"{limit[at]:.{places}f}", Marked(f"± {allowed[at]:.4f}", "dim"))
            for at in order[:MOST_TABLE_ROWS]
        ]
        self.findings.comparisons += comparisons
        self.findings.tables.append(Grid([heading, "printed", "rank", "allowed"], rows, len(holds) - len(rows)))

    def diagnose(self, bugs: Iterator[Bug], allowed: Array, allowed_in_sum: float) -> None:
        is_small = len(self.pages) <= _MOST_DIAGNOSED_PAGES
        fitting = coarseness(list(self.figures.values())) or (bugs if is_small else [])
        if self.findings.blame(fitting, _BLAME[self.method]):
            return
        limit = self.ranking.converged
        is_off = ~self.within(limit, allowed) & self.is_printed
        if is_small:
            symptoms = [f"{self.method}: no single usual bug gives these figures."]
        else:
            symptoms = [f"{self.method}: there are too many pages to try the usual bugs."]
        for how, is_so in (("high", self.values > limit), ("low", self.values < limit)):
            pages = [self.pages[at] for at in np.flatnonzero(is_off & is_so).tolist()]
            if pages:
                symptoms.append(f"Too {how}: {listed(pages)}.")
        if np.isfinite(self.total) and not self.sums_to_one(allowed_in_sum):
            symptoms.append(f"The ranks sum to {self.total:.5g}, not 1.")
        self.findings.faults.append(" ".join(symptoms))


# Sampling


def _mark_sampling(section: _Section, samples: int) -> None:
    ranking = section.ranking
    allowed = _sampling_allowance(visit_variances(ranking), samples)
    section.compare(f"Sampling (n = {samples})", allowed)
    if samples < _TELLING_VISITS * len(section.pages):
        section.findings.remarks.append("With so few samples for each page, only a gross bug in sampling would show.")
    one_visit = 1 / samples  # the first page may or may not be counted
    if section.fits(ranking.converged, allowed) and section.sums_to_one(one_visit):
        return
    section.diagnose(_sampling_bugs(section, samples), allowed, one_visit)
    dead_ends = ranking.web.dead_ends
    page = quoted(section.pages[dead_ends[0] if len(dead_ends) else 0])
    section.findings.advice.append(f"Compare your `transition_model` with `transition {page}`; `walk surfer` samples.")


def _sampling_allowance(variances: Array, samples: int) -> Array:
    """So many standard errors that all the pages are nearly always within them (Bonferroni's correction)."""
    errors = NormalDist().inv_cdf(1 - _FALSE_ALARMS / (2 * len(variances)))
    return np.asarray(errors * np.sqrt(variances / samples) + _STRAY_VISITS / samples)


def _sampling_bugs(section: _Section, samples: int) -> Iterator[Bug]:
    """The closest fit comes first."""
    if samples > _STRAY_VISITS and abs(section.total - samples) <= 1:
        yield Bug("counts-not-divided", f"These are counts of visits. Divide each by n, {samples}.")
    if not section.sums_to_one(1 / samples):
        return
    fitting = []
    for name, said, moves in buggy_surfers(section.ranking):
        shares, variances = long_run_shares(moves)
        allowed = _sampling_allowance(variances, samples)
        if section.fits(shares, allowed):
            misfit = (((section.values - shares) / allowed)[section.is_printed] ** 2).sum()
            fitting.append((round(misfit, _MISFIT_PLACES), Bug(name, said)))
    yield from (bug for _, bug in sorted(fitting, key=itemgetter(0)))


# Iteration


def _mark_iteration(section: _Section) -> None:
    ranking, limit, tolerance = section.ranking, section.ranking.converged, float(CS50_TOLERANCE)
    stop = ranking.stopping_round(CS50_TOLERANCE, MOST_ROUNDS) or MOST_ROUNDS
    first_right = max(stop - 1, 1)  # a program may keep either of its last two rounds
    allowed = np.minimum(tolerance, _RANK_SHARE * limit)
    is_a_right_round = False
    for ranks in islice(ranking.rounds(), first_right, stop + _LATER_ROUNDS):
        allowed = np.maximum(allowed, abs(ranks - limit))
        is_a_right_round |= section.fits(ranks)
    section.compare("Iteration", allowed)
    if is_a_right_round:
        return
    bugs = _iteration_bugs(section, first_right)
    if section.fits(limit, allowed) and section.sums_to_one(tolerance):
        bug = next(bugs, None) if len(section.pages) <= _MOST_DIAGNOSED_PAGES else None
        if bug:
            section.findings.remarks.append(f"Iteration is close enough, but fits the bug {bug.name}. {bug.said}")
        return
    section.diagnose(bugs, allowed, tolerance)
    section.findings.advice.append("Compare your first round with `pagerank rounds=1`; `walk iteration` shows each.")


def _iteration_bugs(section: _Section, first_right: int) -> Iterator[Bug]:
    ranking = section.ranking
    for number, ranks in enumerate(islice(ranking.rounds(), first_right)):
        if section.fits(ranks):
            rule = "Go on until no rank at all changes by more than 0.001, comparing with a copy of the old ranks."
            yield Bug("not-converged", f"These are the ranks after {counted(number, 'round')}. {rule}")
            break
    start = ranking.uniform(exact=False)
    for name, said, step in buggy_rounds(ranking):
        candidates = list(outputs(start, step))
        if name == "updated-in-place":  # with no copy, the old ranks are the new, and the first round is the last
            candidates.append(step(start))
        scaled = [ranks / ranks.sum() for ranks in candidates if ranks.sum() > 0]  # many programs end by normalising
        if any(section.fits(ranks) for ranks in (*candidates, *scaled)):
            yield Bug(name, said)
