"""Mutates lines and files for a bounded time: `python scripts/fuzz.py [SECONDS] [SEED]`. Prints each distinct fault.

A fault is an internal error, a hang, a failed line that changed the state, or an escape character in the output.
"""

import os
import random
import re
import signal
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

from probtui import Session
from probtui.core.document.step import Detail
from probtui.sessions import examples
from probtui.sessions.commands.registry import COMMANDS
from probtui.tui.render import blocks

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "core"))
sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from test_formats import FILES

DOCS = "".join(
    page.read_text(encoding="utf-8") for page in sorted((Path(__file__).parent.parent / "docs").glob("*.md"))
)
SCRIPTS = [
    [f"load {command.model}" if command.model else "new", *command.examples] for command in COMMANDS if command.examples
]
SCRIPTS += [
    re.findall(r"^› (.*)", block, re.MULTILINE) for block in re.findall(r"```console\n(.*?)```", DOCS, re.DOTALL)
]
SCRIPTS += [examples.find(name, ".prob").read_text(encoding="utf-8").splitlines() for name in examples.summaries()]
LINES = [line for script in SCRIPTS for line in script if line and not line.startswith("#")]
PIECES = re.compile(r"\w+|\s+|.", re.DOTALL)
# No slash and no tilde, so that a mutated path stays inside the scratch folder.
ODD = [
    "0",
    "1",
    "-1",
    "1e400",
    "1e-400",
    "0.5",
    "²",
    "",
    '"',
    '""',
    "\x1b[31m",
    "\0",
    "雨",
    "[",
    "]",
    "(",
    ")",
    ",",
    "|",
    "..",
    "=",
    "<",
    "%",
    "?",
]
WORDS = sorted({piece for line in LINES for piece in PIECES.findall(line)} - {"/", "~"})


class Hang(BaseException):
    pass


def mutated(rng, text, words):
    pieces = PIECES.findall(text) or [""]
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        at, other = rng.randrange(len(pieces)), rng.choice([rng.choice(ODD), rng.choice(words), rng.choice(pieces)])
        pieces[at] = rng.choice([other, other, "", pieces[at] + other, f"{pieces[at]} {other}"])
    return "".join(pieces[: rng.randrange(len(pieces))] if rng.random() < 0.05 else pieces)


def fault(session, line):
    before = session.state
    try:
        signal.alarm(5)
        result = session.run(line)
        if result.error and result.error.__cause__:
            raise result.error.__cause__
        assert result.ok or session.state is before, "a failed line changed the state"
        shown = result.document(Detail.FULL)
        if result.answer.working:
            walked = session.run("walk")
            assert not (walked.error and walked.error.__cause__), "an internal error in a walk"
            shown += walked.document()
        text = result.json(Detail.FULL) + "".join(part.text for row in blocks.draw(shown, 60) for part in row)
        assert "\x1b" not in text, "an escape character got through"
        assert "fault in probtui" not in text, "a step does not hold"
        assert "internal error" not in text, "an internal error in a walk"
    except (Exception, Hang) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "site-packages" not in frame.filename]
        return (
            f"{type(error).__name__}: "
            f"{str(error)[:70]} at "
            f"{Path(frames[-1 - isinstance(error, Hang)].filename).name}:{frames[-1 - isinstance(error, Hang)].lineno}"
        )
    finally:
        signal.alarm(0)
    return None


def files():
    """Each sample file, with the lines that read it."""
    session = Session()
    session.load("train")
    session.run("write m.bif")
    session.run("P(Rain)")
    session.run("save s.prob")
    found = {f"m.{suffix}": (text, ["load {}", "posterior"]) for suffix, text in FILES.items()}
    found |= {name: (Path(name).read_text(encoding="utf-8"), ["load {}", "posterior"]) for name in ("m.bif", "s.prob")}
    for name, lines in (
        ("family2", ["heredity {}", "last"]),
        ("corpus0", ["pagerank {}", "last"]),
        ("tennis", ["learn {} using tan", "update {}", "classify {}"]),
    ):
        found[f"{name}.csv"] = examples.find(name, ".csv").read_text(encoding="utf-8"), lines
    found["f.ped"] = "F 1 0 0 1 2\nF 2 0 0 2 1\nF 3 1 2 1 -9\n", ["heredity {}"]
    found["e.txt"] = "# links\n1\t2\n2\t3\n3\t1\n", ["pagerank {}"]
    found["o.txt"] = "Umbrella\nyes\nno\n?\nyes\n", ["load weather", "observe Umbrella[0..] from {}", "viterbi Weather"]
    return found


def main(seconds, seed):
    def hang(*_):
        raise Hang

    signal.signal(signal.SIGALRM, hang)
    warnings.simplefilter("error")
    rng, samples, seen, count, end = random.Random(seed), files(), set(), 0, time.monotonic() + seconds
    while time.monotonic() < end:
        session, content = Session(), ""
        if rng.random() < 0.4:
            name, (text, lines) = rng.choice(list(samples.items()))
            Path(name).write_text(content := mutated(rng, text, [*PIECES.findall(text), "\n"]), encoding="utf-8")
            lines = [line.format(name) for line in lines]
        else:
            lines = [line for line in rng.choice(SCRIPTS) if not line.startswith("#")]
            lines = [mutated(rng, line, WORDS) if at and rng.random() < 0.3 else line for at, line in enumerate(lines)]
            lines += [line if rng.random() < 0.6 else mutated(rng, line, WORDS) for line in rng.sample(LINES, 6)]
        for at, line in enumerate(lines):
            count += 1
            if (found := fault(session, line)) and (key := found.rpartition(" at ")[2] + found[:25]) not in seen:
                seen.add(key)
                print(f"{found}\n    {[*lines[:1], *lines[max(at - 3, 1) : at + 1]]!r} {content[:300]!r}", flush=True)
    print(f"{count:,} lines, {len(seen)} distinct faults")
    return bool(seen)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sys.exit(main(float(sys.argv[1]) if sys.argv[1:] else 60, int(sys.argv[2]) if sys.argv[2:] else 0))
