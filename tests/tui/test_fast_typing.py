"""Keys that arrive together mean what they would have meant one at a time."""

from driver import drive


def last_lines(ui, count):
    return [entry.line for entry in ui.app.session.entries][-count:]


def test_a_line_typed_at_a_walk_keeps_its_spaces():
    async def script(ui):
        await ui.rush(*"focus Harry", "enter")
        assert last_lines(ui, 1) == ["focus Harry"]
        assert "54 assignments to come" in ui.text  # the space did not play

    drive(script, lines=["heredity family0"])


def test_keys_after_a_change_of_mode_are_the_new_modes():
    async def script(ui):
        await ui.rush("m", "1", "2")
        assert last_lines(ui, 3) == ["walk surfer", "next 10", "next 100"]
        assert ui.app.stepper.prompt.value == ""

    drive(script, lines=["pagerank corpus0"])


def test_each_press_changes_the_damping_again():
    async def script(ui):
        await ui.rush("-", "-", "-")
        assert last_lines(ui, 3) == ["damping 0.8", "damping 0.75", "damping 0.7"]

    drive(script, lines=["pagerank corpus0"])


def test_a_line_typed_at_the_network_observes_nothing_else():
    async def script(ui):
        await ui.press("f6")
        await ui.rush(*"observe delayed", "enter")
        assert [str(event) for event in ui.app.session.state.evidence.observed] == ["Train=delayed"]

    drive(script, "load train", size=(120, 35))


def test_an_enter_typed_while_the_app_starts_runs_the_line():
    async def script(ui):
        await ui.rush(*"observe delayed", "ctrl+j")
        assert last_lines(ui, 1) == ["observe delayed"]

    drive(script, "load train")
