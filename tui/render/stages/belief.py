"""A belief before and after one row of data."""

from probtui.core.derivation.continuous.beta_updates import BeliefStage
from probtui.tui.render.charts import plot
from probtui.tui.render.spans import Line


def draw(stage: BeliefStage, room: int, height: int) -> list[Line]:
    return plot.draw(stage.plot, room, height)
