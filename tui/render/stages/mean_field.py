"""One variable's update, above the beliefs and the bound as it rises."""

from probtui.core.derivation.estimates.mean_field_update import UpdateStage
from probtui.tui.render.drawing.arrange import centred
from probtui.tui.render.spans import Line
from probtui.tui.render.stages import estimate


def draw(stage: UpdateStage, room: int, height: int) -> list[Line]:
    update = [*centred(estimate.table(stage.update, room, height), room), []] if stage.update else []
    return [*update, *estimate.draw(stage.progress, room, height - len(update))]
