"""`--resume` restores what was there, or says that it could not."""

import os
import shutil
from fractions import Fraction
from pathlib import Path

import pexpect
import pytest
from support import PROBTUI, cli, refusal, run

from probtui import Session
from probtui.core.base.files import digest
from probtui.sessions.storage.copies import journal_copies
from probtui.sessions.storage.journal import Journal
from probtui.sessions.storage.journal_files import resumable
from probtui.sessions.storage.places import state_folder
from probtui.sessions.storage.resuming import resume

ROWS = "Wet,Cold\nyes,yes\nyes,no\nyes,yes\nno,no\n"  # P(Wet=yes) = 3/4
LEARN = "learn rows.csv using chow-liu smoothing=0"


def journalled(*lines, session=None, lost=True):
    """Run the lines as a front end would, and return the journal's name."""
    session = session or Session()
    journal = Journal(session)
    session.on_entry = journal.catch_up
    run(session, *lines)
    if lost:
        journal._background.join()
        journal._lock.release()
    else:
        journal.close()
    return journal._path.stem[-6:]


def resumed():
    session = Session()
    return session, resume(session)


def format_1(*lines):
    path = state_folder() / "journal-20260101-120000-abcdef.prob"
    path.write_text("\n".join(["# probtui session, format 1", *lines, "cut sho"]))
    return path


@pytest.mark.parametrize("quick", [0, 10])
def test_inputs_that_changed_or_went(quick, monkeypatch):
    monkeypatch.setattr("probtui.sessions.storage.journal._QUICK_FILES", quick)
    Path("in/site").mkdir(parents=True)
    Path("in/site/a.html").write_text('<a href="b.html">b</a>')
    Path("in/site/b.html").write_text('<a href="a.html">a</a>')
    Path("in/rows.csv").write_text(ROWS)
    Path("in/m.prob").write_text(LEARN)
    journalled("load train", "load in/m.prob", "pagerank in/site")
    shutil.rmtree("in")
    for _ in range(2):  # the journal of a resumed session is as good
        session, problems = resumed()
        assert not problems
        journalled("# on we go", session=session)
    assert len(resumable()) == 1
    assert session.state.notebook.title == "m.prob"
    session.on_entry = None
    assert run(session, "P(Wet=yes)").value == Fraction(3, 4)
    assert [row.value for row in run(session, "pagerank").rows] == [Fraction(1, 2)] * 2
    run(session, "save s.prob")
    assert cli("replay", "s.prob").returncode == 0
    assert {path.stat().st_mode & 0o077 for path in journal_copies().rglob("*.*")} == {0}


def test_a_format_1_journal_tells_of_a_changed_input():
    path = Path("rows.csv").absolute()
    path.write_text(ROWS)
    format_1(LEARN.replace("rows.csv", f'"{path}"'), f"#@ sha256 {digest(path)}")
    done = cli("repl", "--resume", piped="P(Wet=yes)")
    assert ("3/4" in done.stdout, done.stderr) == (True, "")
    path.write_text(f"{ROWS}no,no\n")
    assert "rows.csv has changed" in cli("repl", "--resume", piped="P(Wet=yes)").stderr


def test_a_failed_resume_leaves_the_good_journal_first():
    journal = format_1("load train", f'load "{Path("m.prob").absolute()}"', "P(heads)")
    before = journal.read_bytes()
    session, problems = resumed()
    assert "--resume abcdef" in problems[-1].notes[0]
    salvaged = journalled("observe heavy", session=session)
    assert [found.name for found in resumable()] == ["abcdef", salvaged]
    Path("m.prob").write_text("var Coin in {heads, tails}\nP(heads) = 1/3\n")
    assert "1/3" in cli("repl", "--resume", piped="P(heads)").stdout
    assert journal.read_bytes() == before


def test_every_lost_session_is_offered(monkeypatch):
    names = [journalled("load train", "observe delayed"), journalled("load dice"), journalled("load car", lost=False)]
    for when, name in enumerate(names):
        os.utime(next(state_folder().glob(f"*{name}.prob")), (when, when))
    assert [(found.model, found.lines, found.ended) for found in resumable()] == [
        ("car", 1, True),
        ("dice", 1, False),
        ("train", 2, False),
    ]
    done = cli("repl", "--resume", piped="blanket Gas")
    assert done.returncode == 0
    assert all(name in done.stderr and name in cli("journals").stdout for name in names)
    assert "17/71" in cli("repl", "--resume", names[0], piped="P(heavy)").stdout
    assert "no session is called" in cli("repl", "--resume", "nobody", piped="").stderr
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    with pexpect.spawn(PROBTUI, ["repl", "--resume"], encoding="utf-8", timeout=30) as child:
        child.expect("Resume which")
        child.sendline("3")
        child.expect("›")
        child.send("P(heavy)\r")
        child.expect("17/71")


def test_copies_are_shared_pruned_and_bounded(monkeypatch):
    monkeypatch.setattr("probtui.sessions.storage.journal.KEPT", 2)
    monkeypatch.setattr("probtui.sessions.storage.journal_files._CLOCK_SLACK", -1)
    for extra in (0, 1, 2, 2):
        Path("rows.csv").write_text(ROWS + "no,no\n" * extra)
        journalled(LEARN)
    assert [path.read_text() for path in journal_copies().rglob("rows.csv")] == [Path("rows.csv").read_text()]
    monkeypatch.setattr("probtui.sessions.storage.copies.KEPT_BYTES", 10)
    journalled(LEARN)
    assert not os.listdir(journal_copies())
    assert not resumed()[1]  # the file itself is still as it was


def test_the_seeds_that_a_loaded_file_drew_are_restored():
    Path("m.prob").write_text("load train\nsample n=50\n")
    session = Session()
    journalled("load m.prob", session=session)
    assert resumed()[0].last.rows == session.last.rows


@pytest.mark.parametrize("loaded", [False, True])
def test_a_resumed_session_still_owns_its_files(loaded):
    if loaded:
        run(Session(), "load train", "save m.prob")
    journalled("load m.prob" if loaded else "load train", "P(heavy)", "write m.bif", "export k.md", "save m.prob")
    for _ in range(2):  # the second time, the journal holds nothing new but the files
        session, problems = resumed()
        assert not problems
        run(session, "observe delayed")
        journalled("save m.prob", "write m.bif", "export k.md", session=session)
    session, _ = resumed()
    assert "already exists" in refusal(session, "write m.prob")
    Path("m.prob").write_text("# mine\n")
    assert "changed by something else" in refusal(session, "save m.prob")


def test_a_session_saved_before_the_resume_survives_the_loss_of_its_input():
    journalled("load train", "write m.bif", "load m.bif", "P(heavy)", "save s.prob", "P(none)", "load dice")
    journalled("# on we go", session=resumed()[0])
    assert "s.files holds a copy" in run(resumed()[0], "write m.bif").notes[1]
    assert "P(none)" not in Path("s.prob").read_text()
    assert run(Session(), "load s.prob", "P(heavy)").value == Fraction(1, 10)


def test_part_of_a_session_does_not_replace_the_file_of_the_whole():
    Path("rows.csv").write_text(ROWS)
    journalled("load train", "P(heavy)", LEARN, "save s.prob")
    Path("rows.csv").unlink()
    shutil.rmtree(journal_copies())
    session, problems = resumed()
    assert problems
    assert "already exists" in refusal(session, "save s.prob")
