"""From process start to an answer, to the app's first paint, and from a click or a key to the repaint."""

import asyncio
import compileall
import os
import re
import signal
import statistics
import sys
import time
from pathlib import Path

import pexpect

import probtui
from benchmarks.timing import PROBTUI, header, network_file, process, row, seconds
from probtui.core.base.words import quoted
from probtui.sessions.session import Session
from probtui.tui.app.main import ProbApp
from probtui.tui.app.messages import RunLine

CLICKS = 10  # each observes another leaf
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
        child.kill(signal.SIGKILL)

    children = []  # kept, since closing one waits for it and would be timed
    return seconds(once, 7)


def likeliest_state(session, variable):
    rows = session.fork().run(f"P({quoted(variable.name)})").rows
    (state,) = max(rows, key=lambda row: row.value).key
    return state


async def stalls_while(is_waiting):
    """The seconds that each short sleep took, which is longer when the screen's thread is held up."""
    stalls = []
    while is_waiting():
        start = time.perf_counter()
        await asyncio.sleep(0.001)
        stalls.append(time.perf_counter() - start)
    return stalls


async def click(app, line):
    """The seconds until the panes are painted with the line's effect, and the stalls on the way."""
    before = app.session.state
    painted = asyncio.Event()
    start = time.perf_counter()
    app.workbench.post_message(RunLine(line))
    stalls = await stalls_while(lambda: app.workbench.posterior.overview.state is before)
    app.call_after_refresh(painted.set)
    await painted.wait()
    return time.perf_counter() - start, stalls


async def latencies(path):
    """In milliseconds: the median from a click to the repaint, and the longest that the screen's thread was held up."""
    session = Session()
    session.load(path).raise_if_failed()
    network = session.state.network
    leaves = [table.variable for table in network if not network.children[table.name]]
    app = ProbApp(session)
    clicks = []
    stalls = [0.0]
    async with app.run_test(size=(200, 60)) as pilot:
        for leaf in leaves[:CLICKS]:
            stalls += await stalls_while(lambda: app.busy)
            await pilot.pause()
            line = f"observe {quoted(leaf.name)}={quoted(likeliest_state(session, leaf))}"
            taken, further_stalls = await click(app, line)
            clicks.append(taken)
            stalls += further_stalls
    return statistics.median(clicks) * 1e3, max(stalls) * 1e3


def main(scratch):
    root = Path(probtui.__file__).parent.parent
    compileall.compile_dir(root, quiet=2, rx=re.compile(r"\.venv"))  # as an installer does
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
