"""The methods that may follow `using`, and the settings. Help and completion read these too."""

from collections.abc import Sequence
from typing import NamedTuple


class Method(NamedTuple):
    summary: str
    options: Sequence[str] = ()
    is_exact: bool = True


_SAMPLING = ["n", "seed", "draws"]
METHODS = {
    "enumeration": Method("Sum the chain rule's product over the hidden variables, term by term."),
    "bayes": Method("Prior times likelihood, over the total probability of the evidence."),
    "elimination": Method("Multiply factors and sum out one variable at a time.", ["order"]),
    "junction": Method("Moralise, triangulate, and pass messages on the tree of cliques."),
    "propagation": Method("Pearl's λ and π messages, on a polytree."),
    "cutset": Method("Fix variables that break every loop, and add up the polytrees."),
    "loopy": Method(
        "An estimate: the messages of a polytree, passed round the loops until they settle.", ["rounds"], False
    ),
    "prior": Method("An estimate from samples of the whole network, with no evidence.", _SAMPLING, False),
    "rejection": Method("An estimate from the samples that agree with the evidence.", _SAMPLING, False),
    "weighting": Method(
        "An estimate from samples with the evidence fixed, weighted by its likelihood.", _SAMPLING, False
    ),
    "gibbs": Method("An estimate from a chain that redraws one variable at a time.", _SAMPLING, False),
}

# What the books call them, in lower case and with no apostrophes or hyphens.
LONG_NAMES = {
    "enumeration": ["inference by enumeration", "full enumeration"],
    "bayes": ["bayes rule", "bayes theorem", "bayes law", "bayes formula"],
    "elimination": ["variable elimination", "bucket elimination", "ve"],
    "junction": ["junction tree", "junction trees", "junction tree algorithm", "join tree", "clique tree"],
    "propagation": ["belief propagation", "pearl propagation", "pearl belief propagation", "message passing"],
    "cutset": ["cutset conditioning", "loop cutset", "loop cutset conditioning"],
    "loopy": ["loopy propagation", "loopy belief propagation", "loopy bp"],
    "prior": ["prior sampling", "forward sampling", "direct sampling"],
    "rejection": ["rejection sampling"],
    "weighting": ["likelihood weighting", "likelihood weighting sampling", "weighted sampling"],
    "gibbs": ["gibbs sampling", "gibbs sampler"],
    "naive": ["naive bayes", "naïve bayes", "naïve"],
    "tan": ["tree augmented naive bayes"],
    "chow-liu": ["chow liu tree"],
    "hill-climb": ["hill climbing"],
    "counts": ["counting"],
    "iteration": ["power iteration"],
    "sampling": ["random sampling", "random surfer"],
}

SETTINGS = {
    "arithmetic": ["auto", "exact", "float"],
    "digits": [str(digits) for digits in range(1, 16)],
    "steps": ["auto", "on", "off"],
}
