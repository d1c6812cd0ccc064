import os
import shutil
import subprocess
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path

import pexpect
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PROBTUI, ROOT, RandomModel, answer, cli, refusal, run, started, values

from probtui import Session
from probtui.sessions import examples
from probtui.sessions.export.model_text import model_lines
from probtui.sessions.storage.journal import Journal
from probtui.sessions.storage.resuming import resume

COIN = "var Coin in {heads, tails}\nP(heads) = 1/3\n"


def test_a_moved_folder_replays_and_a_changed_input_is_reported():
    Path("a/models").mkdir(parents=True)
    Path("a/models/my coin.prob").write_text(COIN)
    started(
        "# my note", "load a/models/my coin.prob", "P(Coin)", "pagerank corpus0 using sampling n=50", "save a/s.prob"
    )
    text = Path("a/s.prob").read_text()
    assert all(
        part in text for part in ("format 1", "# my note", 'load "models/my coin.prob"', "heads = 1/3", " seed=")
    )
    Path("a").rename("b")
    assert cli("replay", "b/s.prob").returncode == 0
    Path("b/models/my coin.prob").write_text(COIN.replace("1/3", "1/4"))
    done = cli("replay", "b/s.prob")
    assert done.returncode == 1
    assert all(part in done.stdout for part in ("my coin.prob has changed", "heads = 1/3", "heads = 1/4"))
    assert cli("replay", "--update", "b/s.prob").returncode == cli("replay", "b").returncode == 0


@pytest.mark.parametrize(
    ("recorded", "status"), [("= 2/6", 0), ("≈ 0.333333333333", 0), ("= 0.333333333333", 1), ("≈ 0.3334", 1)]
)
def test_exact_answers_must_be_equal_and_floats_close(recorded, status):
    Path("s.prob").write_text(f"{COIN}P(heads)\n#> {recorded}\n")
    assert cli("replay", "s.prob").returncode == status


def test_format_1_opens_for_good():
    path = ROOT / "tests" / "fixtures" / "format1.prob"
    assert "3 recorded answers, 0 differ" in cli("replay", str(path)).stdout.replace("\n", " ")
    assert answer(f'load "{path}"', "P(heavy)").value == Fraction(17, 71)
    Path("new.prob").write_text("# probtui session, format 2\n")
    assert "newer" in refusal(started(), "load new.prob")


@pytest.mark.parametrize("name", [name for name in examples.summaries() if name.startswith("lesson")])
def test_lessons_replay(name):
    done = cli("replay", name)
    assert done.returncode == 0
    assert " 0 recorded" not in done.stdout


def test_files_from_others_write_nothing():
    Path("s.prob").write_text(f"{COIN}save x.prob\nwrite y.prob\nexport z.md overwrite\nquit\nwalk save w.prob\n")
    assert "line 7" in refusal(started(), "load s.prob")
    cli("replay", "s.prob")
    assert os.listdir() == ["s.prob"]
    Path("loop.prob").write_text("load ./loop.prob")
    assert "loads itself" in refusal(started(), "load loop.prob")


def test_nothing_is_overwritten_silently(monkeypatch):
    Path("old.prob").write_text("precious")
    session = started("load train")
    assert "overwrite" in refusal(session, "save old.prob")
    assert "no/such" in refusal(session, "save no/such/x.prob")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "No space" in refusal(session, "save old.prob overwrite")
    assert (os.listdir(), Path("old.prob").read_text()) == (["old.prob"], "precious")
    run(session, "save old.prob overwrite", "save old.prob")
    assert "overwrite" in refusal(session, "write old.prob")
    Path("old.prob").write_text("edited")
    assert "changed by something else" in refusal(session, "save old.prob")


LINES = [
    "load train",
    "load coin.prob",
    "load earlier.prob",
    "new",
    "undo",
    "undo 2",
    "observe delayed",
    "observe Coin=tails",
    "retract",
    "var A, B",
    "A -> B",
    "P(a) = 0.3",
    "P(heads) = 0.9",
    "set digits 6",
    "posterior",
    "#> tricky",
    "",
    "heredity family0",
    "next",
]


@given(st.lists(st.sampled_from(LINES), max_size=14))
def test_any_session_saved_and_loaded_gives_the_same_state(lines):
    def essence(state):
        return list(model_lines(state)), state.evidence, state.settings

    Path("coin.prob").write_text(COIN)
    started("load train", "observe heavy", "undo", "observe light", "save earlier.prob overwrite")
    session = started()
    for line in lines:
        session.run(line)
    run(session, "save s.prob overwrite")
    again = started("load s.prob", "save s.prob")
    assert essence(again.state) == essence(started("load s.prob").state) == essence(session.state)


@pytest.mark.parametrize("seed", range(5))
def test_a_written_model_reads_back(seed):
    session = RandomModel(seed).session()
    assert values(run(session, "write m.prob", "posterior")) == values(answer("load m.prob", "posterior"))


def test_recovery_after_a_kill(monkeypatch):
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    child = pexpect.spawn(PROBTUI, ["repl", "train"], encoding="utf-8", timeout=20)
    child.expect("›")
    child.send("observe delayed\r")
    child.expect("Observed")
    assert "no session to resume" in resume(Session())[0].error.message  # it is still running
    child.kill(9)
    child.wait()
    assert "17/71" in cli("repl", "--resume", piped="P(heavy)").stdout


def test_journals_are_private_and_pruned(monkeypatch):
    monkeypatch.setattr("probtui.sessions.storage.journal.KEPT", 3)
    for _ in range(5):
        session = started("load train")
        journal = Journal(session)
        run(session, "observe heavy")
        journal.catch_up()
        journal._lock.release()
    journals = list(Path().rglob("journal-*.prob"))
    assert len(journals) == 3
    assert {path.stat().st_mode & 0o077 for path in (*journals, journals[0].parent)} == {0}


ODD = ['var a_b in {"50%", "$x"}', 'var "<script>" in {"\\\\input{x}", "é & 雨 [#~^|]"}', "P(a_b) = <0.25, 0.75>"]
ODD += [
    'P("<script>" | a_b) = <0.1, 0.9, 0.5, 0.5>',
    "# 100% of <b>it</b>",
    'P(a_b | "<script>"="\\\\input{x}") using elimination',
    "posterior",
]


def test_html_keeps_names_as_text():
    class Page(HTMLParser):
        tags, text = (), ""

        def handle_starttag(self, tag, attributes):
            self.tags += (tag,)

        def handle_data(self, data):
            self.text += data

    started(*ODD, "export key.html")
    page = Page()
    page.feed(Path("key.html").read_text())
    assert {"svg", "table"} <= set(page.tags)
    assert not {"script", "b", "link", "img"} & set(page.tags)
    assert all(name in page.text for name in ("a_b", "50%", "$x", "<script>", "1/16"))


@pytest.mark.parametrize("suffix", ["md", "tex", "html", "json"])
def test_a_worksheet_has_no_answers(suffix):
    started("load train", "P(Rain | delayed)", "save s.prob", f"export key.{suffix}")
    assert cli("export", "s.prob", f"sheet.{suffix}", "--questions").returncode == 0
    assert "213" in Path(f"key.{suffix}").read_text()
    assert "Train=delayed" in Path(f"sheet.{suffix}").read_text()
    assert "213" not in Path(f"sheet.{suffix}").read_text().replace("98", "").partition("Train=delayed")[2]


def test_markdown_keeps_names_as_text():
    started(*ODD, "export key.md")
    text = Path("key.md").read_text()
    assert "<script>" not in text
    assert all(name in text for name in (r"a\_b", r"\$x", "&lt;script&gt;"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles():
    started(*ODD, "load train", "P(heavy | delayed)", "export key.tex")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "key.tex"], capture_output=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout[-800:]


def test_undoing_a_long_loaded_session_survives_saving():
    started("var A", *(f"P(a) = {n}/1000" for n in range(600)), "save long.prob")
    started("load train", "observe heavy", "load long.prob", "undo", "undo", "save s.prob")
    assert answer("load s.prob", "P(heavy)").value == Fraction(1, 10)
