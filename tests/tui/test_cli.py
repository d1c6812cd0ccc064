import json
import os
import subprocess
import sys
import tomllib

import pexpect
from pexpect.fdpexpect import fdspawn
from support import PROBTUI, ROOT, cli, started

import probtui
from probtui.tui.render.printer import Printer


def test_ask_prints_the_answer_and_its_steps():
    done = cli("ask", "train", "P(Rain | train=delayed)", "--steps")
    assert done.returncode == 0
    assert all(text in done.stdout for text in ("98/213", "64/213", "17/71", "= 1000/213", "sympy"))


def test_piped_json_goes_on_after_an_error():
    done = cli("repl", "train", "--json", piped="# a comment\n\nP(Rian)\nP(heavy | delayed)\nsteps\n")
    failed, good, steps = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1
    assert failed["error"] == {
        "message": "no variable or state is called Rian",
        "span": [2, 6],
        "hint": "did you mean Rain?",
    }
    assert good["rows"] == [{"key": [], "value": 17 / 71, "exact": "17/71"}]
    assert steps["steps"][0]["rule"] == "Bayes' rule"


def test_errors_go_to_standard_error_with_a_caret():
    done = cli("ask", "train", "P(Rian)")
    assert (done.returncode, done.stdout) == (1, "")
    assert "P(Rian)\n    ^^^^" in done.stderr
    assert cli("ask").returncode == 2


def test_ascii_and_escape_characters():
    done = cli("ask", "train", "--ascii", "--steps", "P(Rain | delayed)", "show", 'var "a\x1b[31m"', 'P("\x1b]0;x")')
    assert (done.stdout + done.stderr).isascii()
    assert "\x1b" not in done.stdout + done.stderr


def test_a_closed_pipe_ends_quietly():
    done = subprocess.run(
        f"yes posterior | '{PROBTUI}' repl train | head -1", shell=True, capture_output=True, text=True, timeout=60
    )
    assert (done.stdout, done.stderr) == ("posterior\n", "")


def test_a_plain_answer_imports_nothing_heavy():
    code = "import sys, probtui; probtui.Session().run('load train'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert "numpy" in loaded
    assert not {"sympy", "textual", "prompt_toolkit", "rich", "scipy"} & set(loaded)


def test_every_package_is_in_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = [path.parent for top in ("core", "sessions", "tui") for path in (ROOT / top).rglob("__init__.py")]
    assert sorted(listed) == sorted(["probtui", *(".".join(("probtui", *f.relative_to(ROOT).parts)) for f in folders)])


def test_the_repl_in_a_terminal_and_on_to_the_app_and_back(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    monkeypatch.setenv("COLUMNS", "120")  # these outrank the terminal's own size
    monkeypatch.setenv("LINES", "40")
    child = pexpect.spawn(PROBTUI, ["repl", "train"], encoding="utf-8", timeout=20, dimensions=(40, 120))
    child.expect("›")
    child.send("observe train=del\t")
    child.expect("ayed")
    child.send("\r")
    child.expect("Observed Train=delayed")
    child.send("P(Rain)\r")
    child.expect("1000/213")
    child.expect("›")
    child.send("app\r")
    child.expect("213/1000")
    child.send("repl\r")
    child.expect("Try `")
    child.send("P(heavy)\r")
    child.expect("17/71")
    child.expect("›")
    child.sendeof()
    child.expect(pexpect.EOF)
    assert child.wait() == 0


def test_a_bug_is_reported_and_the_session_goes_on(monkeypatch, capsys):
    def broken(*_):
        raise KeyError("oops")

    session = started("load train")
    monkeypatch.setattr("probtui.core.derivation.derive.Deriver.derive", broken)
    Printer(with_steps=True).show(session.run("P(Rain)"))
    assert "internal error" in capsys.readouterr().err
    monkeypatch.setattr("probtui.sessions.commands.asking.posteriors.Posterior.run", broken)
    assert "internal error" in session.run("posterior").error.message
    assert session.run("P(heavy)").ok


def test_version_and_shell_completion():
    assert probtui.__version__ in cli("--version").stdout
    assert "_PROBTUI_COMPLETE" in cli("completion", "zsh").stdout


def test_the_app_ends_when_its_terminal_closes_with_no_signal():
    terminal, inside = os.openpty()
    app = subprocess.Popen([PROBTUI, "train"], stdin=inside, stdout=inside, stderr=inside, start_new_session=True)
    try:
        os.close(inside)
        with fdspawn(terminal, timeout=30) as screen:
            screen.expect("Try ")
        assert app.wait(10) == 129
    finally:
        app.kill()
