"""Numbers that were typed for some variables' states, after those variables have been declared again."""

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.probability.factor import Factor
from probtui.core.probability.names import Names


def up_to_date(factor: Factor, names: Names, what: str) -> Factor:
    """The factor over the variables as they are now. Each number follows its state, so only their order may differ."""
    variables, places = [], []
    for old in factor.variables:
        new = next((variable for variable in names.find_variables(old.name) if variable.name == old.name), None)
        if new is None or set(new.states) != set(old.states):
            raise ProbError(f"the states of {old.name} have changed since {what} was given", "type it again")
        variables.append(new)
        places.append([old.states.index(state) for state in new.states])
    return Factor(variables, factor.values[np.ix_(*places)]) if places else factor
