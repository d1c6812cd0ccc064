"""Every feature through every interface, on a usual input and on one ten times its size, in seconds.

Python and the app time the line alone. `ask`, the piped REPL and `replay` are whole processes, set-up included.
"""

import asyncio
import os
import random
import time

import probtui
from benchmarks.heredity import family
from benchmarks.timing import PROBTUI, header, output, row, seconds
from probtui.tui.app.main import ProbApp
from probtui.tui.app.messages import RunLine


def network_lines(size, window):
    """Each variable has up to two parents among the few before it. With a window of 1 it is a chain."""
    rng = random.Random(size)
    yield f"var {', '.join(f'V{n}' for n in range(size))}"
    for n in range(size):
        parents = rng.sample(range(max(n - window, 0), n), min(n, 2, window))
        cells = []
        for _ in range(2 ** len(parents)):
            tenths = rng.randint(1, 9)
            cells += [f"0.{tenths}", f"0.{10 - tenths}"]
        given = " | " + ", ".join(f"V{parent}" for parent in parents) if parents else ""
        yield f"P(V{n}{given}) = <{', '.join(cells)}>"


def features(folder, scale):
    """Each feature's source, the lines that set it up, and the line itself."""
    size, rng = 30 * scale, random.Random(scale)
    net, chain = folder / f"net{scale}.prob", folder / f"chain{scale}.prob"
    net.write_text("\n".join(network_lines(size, 4)))
    chain.write_text("\n".join(network_lines(size, 1)))
    people, links, seen = folder / f"people{scale}.csv", folder / f"links{scale}.txt", folder / f"seen{scale}.txt"
    people.write_text(family(200 * scale))
    links.write_text(
        "".join(f"{rng.randrange(2000 * scale)} {rng.randrange(2000 * scale)}\n" for _ in range(10_000 * scale))
    )
    seen.write_text("\n".join(rng.choices(["yes", "no"], k=1000 * scale)))
    rows, bif = folder / f"rows{scale}.csv", folder / f"net{scale}.bif"
    output(PROBTUI, "ask", str(folder / "net1.prob"), f"sample n={5000 * scale} seed=1 to {rows}")
    output(PROBTUI, "ask", str(net), f"write {bif}")
    query = f"P(V0 | v{size - 1}, v{size // 2})"
    on_net = {
        "query": query,
        "posterior": f"posterior | v{size - 1}",
        "likelihood": f"P(V0 | V{size - 1} likelihood <1, 4>, v{size // 2})",
        "Jeffrey": f"P(V0 | P(v{size - 1}) = 0.8, P(v{size // 2}) = 0.3)",
        "do": f"posterior | do(v{size // 2}), v{size - 1}",
        **{method: f"{query} using {method}" for method in ("elimination", "junction", "cutset", "loopy")},
        **{method: f"{query} using {method} seed=1" for method in ("weighting", "gibbs")},
        "mpe": f"mpe | v{size - 1}",
        "independence": f"V0 ⊥ V{size - 1} | V{size // 2}",
        "explain": f"explain P(v0 | v{size - 1}, v{size // 2})",
        "inform": "inform V0",
        "check": f"check P(v0 | v{size - 1}) = 0.123",
        "quiz": "quiz seed=1",
        "plot": f"plot P(v0 | v{size - 1}) against P(v0)",
        "impact": f"impact P(v0 | v{size - 1}, v{size // 2})",
        "sensitivity": f"sensitivity P(v0 | v{size - 1}, v{size // 2})",
        "delete": f"delete V{size // 2}",
        "remove": "remove",
        "variance": f"Var({' + '.join(f'V{n}' for n in range(size))})",
    }
    facts = [
        f"given P(f{n + 1} | {sign}f{n}) = 0.{n + 1 + len(sign)}"
        for n in range(3 if scale == 1 else 6)
        for sign in ("", "~")
    ]
    return {
        "load BIF": ("train", [], f"load {bif}"),
        **{name: (str(net), [], line) for name, line in on_net.items()},
        "steps": (str(net), [query], "steps"),
        "export": (str(net), [query], f"export {folder}/key.html overwrite"),
        "variants": (
            str(folder / "net1.prob"),
            ["P(V0 | v9)"],
            f"export {folder}/sheets/ variants={3 * scale} seed=1 overwrite",
        ),
        "compare": (str(net), [f"observe v{size - 1}", "scenario one", "retract", "scenario none"], "compare"),
        **random_variables(scale),
        "propagation": (str(chain), [], f"{query} using propagation"),
        "facts": ("train", ["new", "given P(f0) = 0.3", *facts], "P(f0 | f1)"),
        "smooth": ("weather", [f"observe Umbrella[0..] from {seen}"], "smooth Weather"),
        "heredity": ("train", [], f"heredity {people}"),
        "pagerank": ("train", [], f"pagerank {links}"),
        "hill-climb": ("train", [], f"learn {rows} using hill-climb"),
        "classify": ("train", [f"learn {rows} using tan"], f"classify {rows}"),
    }


def random_variables(scale):
    cards, goal = 5 * scale, 50 * scale
    urn = f"Card1..Card{cards} ~ draw({{spades: 13, hearts: 13, diamonds: 13, clubs: 13}})"
    walk = [
        f"var Coins[t] in 0..{goal}",
        "var Win[t]",
        "P(win[t]) = 0.49",
        f"Coins[t] := Coins[t-1] + (0 < Coins[t-1] < {goal}) * (2 * Win[t] - 1)",
    ]
    return {
        "binomial": ("train", ["new", f"X ~ binomial({100 * scale}, 0.3)"], f"P(X >= {32 * scale})"),
        "poisson": ("train", ["new", f"X ~ poisson({10 * scale})"], f"P(X >= {12 * scale})"),
        "draws": ("train", ["new", urn], f"P(count(hearts) >= {cards // 4 + 1} | Card1=spades)"),
        "reach": ("train", ["new", *walk], f"reach Coins={goal}"),
    }


def prepared(source, setup):
    session = probtui.Session()
    for line in (f"load {source}", *setup):
        session.run(line).raise_if_failed()
    return session


async def in_app(session, line):
    app = ProbApp(session)
    async with app.run_test(size=(160, 50)) as pilot:
        while app.busy:
            await asyncio.sleep(0.002)
        await pilot.pause()
        shown, start = app.workbench.transcript.entries[-1], time.perf_counter()
        app.workbench.post_message(RunLine(line))
        while app.workbench.transcript.entries[-1] is shown:
            await asyncio.sleep(0.002)
        took = time.perf_counter() - start
        await pilot.pause()
        return took


def timings(folder, source, setup, line):
    script, session = folder / "script.prob", prepared(source, setup)
    script.write_text("\n".join([f"load {source}", *setup, line]), encoding="utf-8")
    return (
        seconds(lambda: session.run(line).raise_if_failed(), 1),
        asyncio.run(in_app(prepared(source, setup), line)),
        seconds(lambda: output(PROBTUI, "ask", source, *setup, line), 1),
        seconds(lambda: output(PROBTUI, "repl", "--json", piped=script.read_text(encoding="utf-8")), 1),
        seconds(lambda: output(PROBTUI, "replay", str(script), may_fail=line.startswith("check")), 1),
    )


def main(scratch):
    os.environ["XDG_STATE_HOME"] = str(scratch)
    usual, large = features(scratch, 1), features(scratch, 10)
    header("usual → tenfold", "Python", "app", "ask", "REPL", "replay")
    for name in usual:
        pairs = zip(timings(scratch, *usual[name]), timings(scratch, *large[name]))
        row(name, *(f"{before:.2f} → {after:.2f}" for before, after in pairs))
