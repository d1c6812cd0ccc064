import asyncio
import time

import pytest
from driver import SIZES, drive

from probtui.sessions.commands.asking import posteriors

LARGE = SIZES[1]


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_the_headline_query(size, snapshot):
    async def script(ui):
        assert ui.text == snapshot(name="opened")
        await ui.type("P(Rain | train=delayed)")
        assert all(text in ui.text for text in ("98/213", "64/213", "17/71", "1000/213"))
        assert ui.text == snapshot(name="answered")
        await ui.press("f1")
        assert "Help: the keys" in ui.text

    drive(script, "load train", size=size)


def test_a_step_unfolds_and_lights_its_cells(snapshot):
    async def script(ui):
        await ui.type("P(Rain | delayed)")
        await ui.click("none ", "#transcript")
        await ui.press("down")
        assert ui.app.workbench.network.cells == [("Rain", (0,)), ("Maintenance", (0, 0)), ("Train", (0, 0, 1))]
        assert ui.text == snapshot
        await ui.press("up", "left")
        assert "P(Maintenance=yes | none)" not in ui.text

    drive(script, "load train", size=LARGE)


def test_evidence_by_click_and_key():
    async def script(ui):
        await ui.click("delayed", "#posterior")
        assert all(text in ui.text for text in ("observe Train=delayed", "213/1000", "98/213", "▼"))
        await ui.click("Train=delayed", "#evidence")
        assert "787/1000" in ui.text
        await ui.press("left")
        assert "213/1000" in ui.text
        await ui.press("delete")
        assert not ui.app.session.state.evidence
        await ui.click("Maintenance", "#graph")
        assert "P(Maintenance | Rain)" in ui.text

    drive(script, "load train", size=LARGE)


def test_completion_history_palette_and_theme():
    async def script(ui):
        await ui.pilot.press(*"observe tr", "tab", "=")
        await ui.press("down", "tab", "enter", "up")
        assert ui.app.workbench.prompt.value == "observe Train=delayed"
        await ui.press("ctrl+p")
        await ui.pilot.press(*"load dice")
        await ui.press("enter", "f3")
        assert "Sum" in ui.app.session.state.network
        assert not ui.app.current_theme.dark

    drive(script, "load train")


def test_a_large_network_shows_a_neighbourhood(snapshot):
    async def script(ui):
        await ui.press("ctrl+f")
        await ui.pilot.press(*"N17")
        await ui.press("enter")
        assert "N17" in ui.app.workbench.network.graph.regions()
        await ui.press("f6", "enter")
        assert "P(N17 | N16)" in ui.text
        assert ui.app.workbench.posterior.cursor == "N17"
        assert ui.text == snapshot

    rows = (f"P(N{n} | N{n - 1}) = <0.9, 0.1, 0.2, 0.8>" for n in range(1, 30))
    drive(script, f"var {', '.join(f'N{n}' for n in range(30))}", "P(n0) = 0.5", *rows, size=(120, 36))


def test_names_stay_text():
    async def script(ui):
        await ui.type('P("f[rain]")')
        assert ui.text.count("a[/]") >= 3

    drive(script, 'var "f[rain]" in {"a[/]", "[b]"}', 'P("f[rain]") = uniform', size=LARGE)


def test_long_work_leaves_typing_free_and_can_be_stopped(monkeypatch):
    def endless(request, context):
        while True:
            time.sleep(0.001)

    async def script(ui):
        await ui.pilot.press(*"posterior", "enter", *"P(heavy)")
        await asyncio.sleep(0.05)
        assert ui.app.busy
        await ui.press("escape", "enter", "f5")
        assert "› posterior" in ui.text
        assert "Stopped" in ui.text
        assert "P(Rain=heavy) = 1/10" in ui.text

    monkeypatch.setattr(posteriors.Posterior, "run", endless)
    drive(script, "load train")
