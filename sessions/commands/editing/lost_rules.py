"""Some tables are given by a rule. An edit that can keep only their numbers says so."""

from probtui.core.models.noisy_or import NoisyOr
from probtui.core.probability.cpd import CPD


def lost_rule_notes(old: CPD, new: CPD) -> list[str]:
    """For one variable's table, before an edit and after it."""
    if old.formula and not new.formula:
        return [f"{new.name} is now just a table, no longer tied to the formula {old.formula}."]
    if old.is_named and not new.is_named:
        return [f"{new.name} is now just a table, no longer tied to its distribution."]
    if isinstance(old, NoisyOr) and not isinstance(new, NoisyOr):
        return [f"{new.name} is now just a table, no longer a noisy-OR."]
    return []
