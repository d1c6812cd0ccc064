"""Helpers for the tests, among them answers found by brute force that share no code with the engine."""

import itertools
import math
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

from probtui import Session
from probtui.core.document.recheck import recheck
from probtui.core.document.step import Detail, outline

ROOT = Path(__file__).parent.parent
PROBTUI = str(Path(sys.executable).with_name("probtui"))


def run(session, *lines):
    """Run lines that must succeed, and return the last result."""
    for line in lines:
        result = session.run(line)
        if result.error:
            raise AssertionError(f"{line}: {result.error.message}") from result.error.__cause__
    return result


def started(*lines):
    session = Session()
    run(session, "new", *lines)
    return session


def answer(*lines):
    return run(Session(), *lines)


def refusal(session, line):
    """The message and hint of a line that must fail cleanly and change nothing."""
    before = session.state
    error = session.run(line).error
    assert error, f"{line} succeeded"
    if error.__cause__:
        raise error.__cause__
    assert session.state is before
    return f"{error.message} / {error.hint}"


def values(result):
    return [row.value for row in result.rows]


def fractions(text):
    return [Fraction(word) for word in text.split()]


def working(result, detail=Detail.FULL):
    """All the text of a derivation, after sympy has confirmed each of its equations."""
    outlines = outline(result.steps, detail)
    assert recheck(outlines).wrong == []

    def texts(nodes):
        return [text for node in nodes for text in (f"{node.step.rule}: {node.step.text}", *texts(node.children))]

    text = "\n".join(texts(outlines))
    assert "Not shown" not in text
    return text


def cli(*arguments, piped=""):
    return subprocess.run([PROBTUI, *arguments], input=piped, capture_output=True, encoding="utf-8", timeout=120)


class RandomModel:
    """A small network with zeros and disconnected parts, as typed lines and as its whole joint distribution."""

    def __init__(self, seed, size=5, zeros=True, polytree=False):
        self.random = rng = random.Random(seed)
        self.names = [f"V{number}" for number in range(size)]
        self.sizes = {name: rng.choice([2, 2, 3]) for name in self.names}
        self.lines = [f"var {name} in {{{', '.join(f's{s}' for s in range(self.sizes[name]))}}}" for name in self.names]
        self.parents, tables, part = {}, {}, {name: name for name in self.names}
        order = rng.sample(self.names, size)
        for at, name in enumerate(order):
            parents = rng.sample(order[:at], min(at, rng.choice([0, 1, 1, 2, 2, 3])))
            if polytree:
                parents = list({part[parent]: parent for parent in parents}.values())
                joined = {part[parent] for parent in parents}
                part = {other: name if part[other] in joined else part[other] for other in part}
            self.parents[name] = parents
            for states in itertools.product(*(range(self.sizes[parent]) for parent in parents)):
                weights = [rng.randint(0 if zeros else 1, 5) for _ in range(self.sizes[name])]
                weights[rng.randrange(len(weights))] += 1
                tables[name, states] = row = [Fraction(weight, sum(weights)) for weight in weights]
                given = ", ".join(f"{parent}=s{state}" for parent, state in zip(parents, states))
                self.lines.append(f"P({name}{' | ' + given if given else ''}) = <{', '.join(map(str, row))}>")
        self.tables, self.joint = tables, []
        for states in itertools.product(*map(range, self.sizes.values())):
            world = dict(zip(self.names, states))
            factors = (
                tables[name, tuple(world[parent] for parent in self.parents[name])][world[name]] for name in order
            )
            self.joint.append((world, math.prod(factors)))

    def chance(self, name, world):
        return self.tables[name, tuple(world[parent] for parent in self.parents[name])][world[name]]

    def session(self):
        return started(*self.lines)

    def weight(self, holds):
        return sum((weight for world, weight in self.joint if holds(world)), Fraction(0))

    def posterior(self, name, evidence):
        weights = [
            self.weight(lambda w, s=state: w[name] == s and evidence.items() <= w.items())
            for state in range(self.sizes[name])
        ]
        return [weight / sum(weights) for weight in weights]

    def evidence(self, count):
        """Possible evidence, on variables other than the first."""
        world = self.random.choice([world for world, weight in self.joint if weight])
        return {name: world[name] for name in self.random.sample(self.names[1:], count)}

    def event(self, depth=2):
        """A random logical event, as text and as a test of worlds."""
        rng = self.random
        if depth == 0 or rng.random() < 0.3:
            name = rng.choice(self.names)
            state = rng.randrange(self.sizes[name])
            return rng.choice(
                [(f"{name}=s{state}", lambda w: w[name] == state), (f"{name} != s{state}", lambda w: w[name] != state)]
            )
        (left, first), (right, second) = self.event(depth - 1), self.event(depth - 1)
        return rng.choice(
            [
                (f"({left} and {right})", lambda w: first(w) and second(w)),
                (f"({left} or {right})", lambda w: first(w) or second(w)),
                (f"not ({left})", lambda w: not first(w)),
            ]
        )


def given(evidence):
    return " | " + ", ".join(f"{name}=s{state}" for name, state in evidence.items()) if evidence else ""
