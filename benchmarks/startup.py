"""From process start to an answer, to the app's first paint, and from a click or a key to the repaint."""

import asyncio
import compileall
import os
import re
import statistics
import sys
import time
from pathlib import Path

import pexpect

import probtui
from benchmarks.timing import PROBTUI, header, network_file, process, row, seconds
from probtui.tui.app.main import ProbApp
from probtui.tui.app.messages import RunLine

PEER = """
import sys, pyagrum as gum
engine = gum.LazyPropagation(gum.loadBN(sys.argv[1])); engine.setEvidence({"BP": "LOW", "CVP": "HIGH"})
print(engine.posterior("HYPOVOLEMIA"))
"""
EMPTY_APP = """
from textual.app import App
from textual.containers import Horizontal
from textual.widgets import Footer, Input, Static
class Empty(App):
    CSS = "Static { width: 1fr; border: round white; }"
    def compose(self):
        yield Horizontal(Static("Network"), Static("Evidence"), Static("Posterior"))
        yield Input()
        yield Footer()
Empty().run()
"""


def first_paint(*command):
    def once():
        child = pexpect.spawn(
            command[0], list(command[1:]), dimensions=(40, 140), env={**os.environ, "TERM": "xterm-256color"}
        )
        child.expect("Posterior")
        children.append(child)
        child.kill(9)

    children = []
    return seconds(once, 7)


async def latencies(path):
    """Milliseconds from a click's line until the panes are painted, and the longest that the screen's thread was
    held up.
    """
    session = probtui.Session()
    session.load(path)
    app, clicks, stalls = ProbApp(session), [], [0.0]
    leaves = [
        session.state.network[name].variable
        for name, children in session.state.network.children.items()
        if not children
    ]
    async with app.run_test(size=(200, 60)) as pilot:
        for leaf in leaves[:10]:
            while app.busy:
                start = time.perf_counter()
                await asyncio.sleep(0.001)
                stalls.append(time.perf_counter() - start)
            await pilot.pause()
            before, painted = session.state, asyncio.Event()
            likeliest = max(session.state.network.posteriors()[leaf.name].items(), key=lambda item: item[1])[0]
            start = time.perf_counter()
            app.workbench.post_message(RunLine(f'observe "{leaf.name}"="{likeliest}"'))
            while app.workbench.posterior.overview.state is before:
                tick = time.perf_counter()
                await asyncio.sleep(0.001)
                stalls.append(time.perf_counter() - tick)
            app.call_after_refresh(painted.set)
            await painted.wait()
            clicks.append(time.perf_counter() - start)
    return statistics.median(clicks) * 1e3, max(stalls) * 1e3


def main(scratch):
    compileall.compile_dir(
        Path(probtui.__file__).parent.parent, quiet=2, rx=re.compile(r"\.venv")
    )  # as an installer does
    os.environ["XDG_STATE_HOME"] = str(scratch)
    alarm = network_file("alarm", scratch)
    header("", "probtui ms", "peer ms", "probtui's speed, peer = 1")
    mine = process(PROBTUI, "ask", alarm, "P(HYPOVOLEMIA | BP=LOW, CVP=HIGH)", repeats=15)
    theirs = process(sys.executable, "-c", PEER, alarm, repeats=15)
    row("`ask alarm.bif`, beside a pyAgrum script", mine * 1e3, theirs * 1e3, theirs / mine)
    mine, theirs = first_paint(PROBTUI), first_paint(sys.executable, "-c", EMPTY_APP)
    row("first paint, beside an empty Textual app", mine * 1e3, theirs * 1e3, theirs / mine)
    header("in the app", "click to repaint ms", "longest stall ms")
    for name in ("alarm", "munin"):
        row(name, *asyncio.run(latencies(network_file(name, scratch))))
