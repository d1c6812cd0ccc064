"""The panes show a variable with no last state, and its open end."""

from driver import drive

MODEL = ("Tries ~ geometric(1/6)", "Calls ~ poisson(2)")


def test_the_open_end_is_shown_and_no_question_upsets_the_panes():
    async def script(ui):
        assert "10+" in ui.text
        for line in ("P(Tries > 5000 | Calls = 3)", "P(Calls = 1 | Tries > Calls)", "observe Calls > 30"):
            await ui.type(line)
            assert "error" not in ui.text
        assert "31" in ui.text

    drive(script, *MODEL, size=(160, 50))
