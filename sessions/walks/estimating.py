"""The walks of the approximate methods, gathered for the commands that run them."""

from probtui.sessions.walks.convergence import EstimateWalk
from probtui.sessions.walks.gibbs import GibbsWalk
from probtui.sessions.walks.loopy import LoopyWalk
from probtui.sessions.walks.sampling import DrawingWalk, SampleWalk

__all__ = ["DrawingWalk", "EstimateWalk", "GibbsWalk", "LoopyWalk", "SampleWalk"]
