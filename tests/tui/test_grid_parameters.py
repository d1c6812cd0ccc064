"""Under `let`, editing a table starts from its parameters, and not from their values."""

from fractions import Fraction

from driver import drive

MODEL = ["new", "param p", "var Die in {one, two, more}", "P(Die) = <p, 0.2, ?>", "let p = 0.3"]


async def open_table(ui, lines, name):
    for line in lines:
        await ui.type(line)
    await ui.press("f4")
    await ui.type(name)
    await ui.type("table")


def test_editing_a_cell_keeps_the_parameter_beside_it():
    async def script(ui):
        await open_table(ui, MODEL, "Die")
        await ui.press("right")
        await ui.type("p")
        await ui.press("escape")
        session = ui.app.session
        assert session.entries[-1].line == "P(Die) = <p, p, ?>"
        assert session.run("P(more) at p=0.1").value == Fraction(8, 10)

    drive(script)


def test_the_line_offered_for_a_distribution_has_its_parameter():
    async def script(ui):
        await open_table(ui, ["new", "param p", "Heads ~ binomial(3, p)", "let p = 0.3"], "Heads")
        assert "named distribution" in ui.text
        assert "Heads ~ binomial(3, p)" in str(ui.app.screen.query_one("#options").render_line(0).text)

    drive(script)
