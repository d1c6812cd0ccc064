"""The palette, the help and walks, opened over one another and typed into quickly; and what Esc promises to stop."""

import threading

from driver import drive

from probtui.core.base import progress
from probtui.sessions.session import Session
from probtui.tui.app import following
from probtui.tui.app.messages import RunLine
from probtui.tui.render import meter

WALK = "walk P(Rain | miss) using elimination"


async def until_shown(ui, text):
    while text not in ui.text:
        await ui.pilot.pause(0.02)


def test_a_name_typed_straight_after_the_key_reaches_the_finder():
    async def script(ui):
        await ui.rush("ctrl+f", *"appo", "enter")
        assert ui.app.workbench.network.graph.selected == "Appointment"
        await ui.press("f6")
        await ui.rush("slash", *"main", "enter")
        assert ui.app.workbench.network.graph.selected == "Maintenance"
        assert ui.app.workbench.prompt.value == ""

    drive(script, "load train")


def test_the_palette_finds_a_command_by_what_it_does_and_survives_repeated_keys():
    async def script(ui):
        await ui.rush("ctrl+p", "ctrl+p", *"zzz", "pagedown", "enter")
        assert "Nothing matches that." in ui.text
        await ui.rush("escape", "escape")
        assert ui.app.screen_stack == [ui.app.workbench]
        await ui.rush("ctrl+p", *"induced width")
        assert "▸ width" in ui.text

    drive(script, "load train")


def test_a_line_begun_by_the_palette_is_not_hidden_behind_a_walk():
    async def script(ui):
        await ui.type(WALK)
        await ui.rush("ctrl+p", *"observe", "enter")
        assert "› observe" in ui.text
        assert ui.app.focused is ui.app.workbench.prompt

    drive(script, "load train")


def test_the_help_pauses_a_walk_and_stays_on_top():
    async def script(ui):
        await ui.type(WALK)
        await ui.rush(" ", "f1")
        ui.app.post_message(RunLine("next"))
        await ui.settle()
        assert "Anywhere" in ui.text
        await ui.press("escape")
        number = ui.app.stepper.view.number
        await ui.pilot.pause(0.6)
        assert ui.app.stepper.view.number == number
        await ui.press("escape")
        assert ui.app.screen is ui.app.workbench

    drive(script, "load train")


def test_a_line_pasted_after_a_walk_shows_its_answer():
    async def script(ui):
        ui.app.on_run_line(RunLine(WALK))
        ui.app.on_run_line(RunLine("load asia"))
        await ui.settle()
        assert "Loaded asia" in ui.text

    drive(script, "load train")


def test_the_hint_follows_the_keys_back_to_the_walk():
    async def script(ui):
        await ui.type(WALK)
        await ui.press("slash")
        assert "Esc gives the keys back" in ui.text
        await ui.press("escape")
        assert "/ types a line" in ui.text

    drive(script, "load train")


def test_the_panes_progress_does_not_promise_that_esc_stops_it(monkeypatch):
    seen, overview = threading.Event(), following.overview

    def slow(*arguments):
        if arguments[0].evidence:
            progress.report("passing messages", 1, 2)
            seen.wait()
        return overview(*arguments)

    async def script(ui):
        ui.app.post_message(RunLine("do Train=delayed"))
        await until_shown(ui, "updating the panes")
        assert "Esc stops" not in ui.text
        seen.set()
        await ui.settle()
        assert "updating" not in ui.text

    monkeypatch.setattr(meter, "_PATIENCE", 0)
    monkeypatch.setattr(following, "overview", slow)
    drive(script, "load train")


def test_each_of_two_slow_lines_is_said_to_be_working(monkeypatch):
    gates, run = {"P(Rain)": threading.Event(), "P(Train)": threading.Event()}, Session.run

    def slow(session, line, *more, **options):
        if line in gates:
            gates[line].wait()
        return run(session, line, *more, **options)

    async def script(ui):
        for line in gates:
            ui.app.on_run_line(RunLine(line))
        for line, gate in gates.items():
            await until_shown(ui, f"working on {line}")
            gate.set()
        await ui.settle()
        assert "working on" not in ui.text

    monkeypatch.setattr(Session, "run", slow)
    drive(script, "load train")


def test_a_part_of_the_stepper_that_was_hidden_shows_the_new_frame():
    async def script(ui):
        for line in (WALK, "goto 3"):
            ui.app.on_run_line(RunLine(line))
            await ui.settle()
        await ui.press("escape")
        await ui.type("walk P(Train | heavy)")
        assert "Query: Train." in ui.text
        await ui.press("escape")
        await ui.type("walk P(Rain | miss) using gibbs n=10 seed=1")
        await ui.press("end")
        assert "The estimate at the end" in ui.text

    drive(script, "load train")
