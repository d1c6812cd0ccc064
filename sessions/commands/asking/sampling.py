"""`sample`: whole samples, as rows or as a file."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from probtui.core.methods.estimating import SAMPLING_OPTIONS
from probtui.core.methods.method import Option, Task
from probtui.core.methods.samples import Samples
from probtui.core.models.temporal import TemporalModel
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.files.saving import destination, store
from probtui.sessions.commands.using import option_values
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node, Output

_OPTIONS = (*SAMPLING_OPTIONS, Option("steps", "count"))


class Sample(NamedTuple):
    evidence: Sequence[Node]
    options: Mapping[str, Node]
    output: Output | None

    @staticmethod
    def parse(parser: Parser) -> "Sample":
        names = [option.name for option in _OPTIONS]
        options = parser.options(names)
        evidence = parser.evidence(endings=("to", *names))
        options |= parser.options(names)
        if "seed" in options and "draws" in options:
            raise options["seed"].error("with draws= there is nothing for a seed to decide", "keep one of them")
        return Sample(evidence, options, parser.destination())

    def run(self, context: CommandContext) -> Outcome:
        query, model = context.given(self.evidence), context.required_model()
        if "steps" in self.options and not isinstance(model, TemporalModel):
            raise self.options["steps"].error(
                "steps= is the length of a run in time, and no variable changes over time"
            )
        samples = Samples(Task(model, query, context.mode, option_values(context, _OPTIONS, self.options)))
        if self.output is None:
            return Outcome(samples.as_answer())
        path = destination(context, self.output)
        return Outcome(store(context, path, samples.as_csv(), f"samples ({samples.randomness.source})"))
