"""Bayes' rule on facts that state a prior and a likelihood for each hypothesis, as a word problem does."""

from collections.abc import Sequence

from probtui.core.base.numbers import Number
from probtui.core.derivation.facts.fact_board import FactBoard
from probtui.core.derivation.facts.fact_proofs import Proof
from probtui.core.derivation.rules.bayes import asked_hypothesis, rival_cases
from probtui.core.derivation.rules.bayes_views import asides
from probtui.core.derivation.rules.hypotheses import Chance, Diagnosis, Hypothesis
from probtui.core.document.step import Step
from probtui.core.models.fact_statements import Fact
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import mentioned


def derive(board: FactBoard, query: Conditional, values: Sequence[Number]) -> list[Step]:
    """No steps, if the facts are of another kind."""
    is_about_one_variable = len(query.asked) == 1 and len(query.left) == 1 and not query.contexts
    if not query.evidence or not is_about_one_variable or query.asked[0] in mentioned(query.evidence):
        return []
    stated = [fact for fact in board.facts.facts if isinstance(fact, Fact)]
    if query.asked[0].size > len(board.facts.facts) or any(fact.query == query for fact in stated):
        return []
    variables, cases = rival_cases(query)
    needed = [*(Conditional(case) for case in cases), *(Conditional(query.evidence, case) for case in cases)]
    lemmas = Proof(board, Conditional(query.events or cases[0], query.evidence)).lemmas(needed)
    if lemmas is None:
        return []
    hypotheses = [
        Hypothesis(case, Chance.of(board.probability(case)), Chance.of(board.probability(query.evidence, case)))
        for case in cases
    ]
    diagnosis = Diagnosis(board, query, variables, hypotheses, asked_hypothesis(query, hypotheses))
    # Likelihoods that take some work come before the rule that needs them.
    opening = (
        [diagnosis.rule_step(), *lemmas] if len(stated) == len(board.facts.facts) else [*lemmas, diagnosis.rule_step()]
    )
    return [*opening, diagnosis.table_step(), diagnosis.result_step(values), *asides(diagnosis)]
