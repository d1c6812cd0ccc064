"""A graph alone."""

from probtui.core.derivation.factoring.junction_stage import GraphStage
from probtui.tui.render.drawing.arrange import centred
from probtui.tui.render.graphs import sketch
from probtui.tui.render.spans import Line


def draw(stage: GraphStage, room: int, height: int) -> list[Line]:
    return centred(sketch.draw(stage.graph, room, height), room, height)
