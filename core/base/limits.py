"""Every limit on input, in one place. Each is checked before the work that it guards."""

from typing import NamedTuple

from probtui.core.base.errors import Span, TooLargeError
from probtui.core.base.words import magnitude


class Limit(NamedTuple):
    most: int
    of: str

    def check(self, amount: int, hint: str | None = None, span: Span | None = None) -> None:
        if amount > self.most:
            raise TooLargeError(f"too many {self.of}: {magnitude(amount)}, and the limit is {self.most:,}", hint, span)


LINE = Limit(1_000_000, "characters in a line")
NESTING = Limit(40, "levels of nesting in a line")
DIGITS = Limit(10_000, "digits in a number, counting its exponent")
COUNT_DIGITS = Limit(100_000, "digits in a factorial or another count")
EXPONENT = Limit(10**15, "digits in a number in floating point, counting its exponent")
EQUATION_DEGREE = Limit(1000, "powers of the unknown in an equation")
FORMULA_TERMS = Limit(3000, "terms in the formula of an answer")
POWER_TERMS = Limit(6000, "terms in a power of a formula")
FUNCTION_DIGITS = Limit(10_000_000, "digits in the values of a function, over all its worlds")
IRRATIONAL_VALUES = Limit(1000, "irrational values of an expression, over all its worlds")
PRODUCT_DIGITS = Limit(300_000, "digits in a product")
QUANTITY_DIGITS = Limit(200_000_000, "digits in the values of an expression, over all its worlds")
STATES = Limit(10_001, "states in a variable")  # enough for 0..10,000
TABLE_CELLS = Limit(5_000_000, "cells in a table")
DISTRIBUTION_ROWS = Limit(20_000, "cases of the variables in a distribution's arguments")
FORMULA_MASSES = Limit(4000, "terms in the formulas of a distribution with a parameter")
DRAWS = Limit(400, "draws from an urn")  # each has all the earlier ones as parents
LINKS_IN_A_LINE = Limit(50_000, "arrows or edges in a line")
NAMES_IN_A_RUN = Limit(10_000, "names in a run")
THINGS = Limit(10**12, "things in an urn")
URN_CELLS = Limit(200_000, "kinds of thing, over all the cases of an urn")
DRAW_CELLS = Limit(6_000_000, "cells in the tables for these draws")
WRITTEN_DRAW_CELLS = Limit(1_000_000, "cells in the tables of the draws")
HAND_CASES = Limit(500_000, "ways to share these draws among the kinds")
HORIZON = Limit(1_000_000, "values of a variable with no last state, taken one by one")
TAIL_TERMS = Limit(5_000_000, "terms in a sum over a distribution")
TAIL_VALUE = Limit(10**15, "trials or events in a value of a distribution")
ANSWER_ROWS = Limit(500_000, "rows in an answer")
CASE_QUERIES = Limit(1000, "cases in a table under do(X) or Jeffrey's rule, each a query of its own")
VALUED_ONE_BY_ONE = Limit(500, "variables for `vpi` to value, where each needs a solution of its own")
STATISTIC_CASES = Limit(10_000, "cases in a table of expectations, each a query of its own")
SERIES_TERMS = Limit(1000, "times in a sum or a maximum over a series")
PARTIAL_SUMS = Limit(1_000_000, "partial sums to work out, over all the terms")
VALUE_PAIRS = Limit(1_000_000, "pairs of values of two independent quantities")
IMPACT_QUERIES = Limit(1000, "observations to leave out, each a query of its own")
DECISIONS = Limit(1000, "decisions in a diagram")  # each remembers all the earlier ones
FORMULA_CASES = Limit(300_000, "cases of the variables in one term of a formula")
POLICY_CELLS = Limit(20_000_000, "cases of what is known at a decision and what follows from it")
EXACT_POLICY_CELLS = Limit(5_000_000, "cases to weigh at a decision, in fractions")
POLICY_FORMULAS = Limit(20_000, "cases to weigh at a decision, with parameters")
OPTION_QUERIES = Limit(1000, "ways to make these decisions, each solved on its own")
OPTION_CASES = Limit(5000, "rows in a table of expected utilities, each solved on its own")
PIECES = Limit(200, "ranges of the parameter, each with its own best policy")
SCENARIOS = Limit(100, "scenarios")
PLAN_CELLS = Limit(250_000_000, "cells in memory at once (8 bytes each)")
PLAN_PRODUCTS = Limit(10**12, "multiplications in a plan")
EXACT_SECONDS = Limit(120, "estimated seconds of exact arithmetic")
FACT_WORLDS = Limit(4096, "possible worlds for facts")
FACTS = Limit(60, "facts")
FACT_EQUATIONS = Limit(150, "equations that the facts come to")
FACT_TERMS = Limit(64, "terms on one side of a fact")
FACT_DEGREE = Limit(8, "probabilities multiplied together in a fact")
WORLDS = Limit(512, "possible worlds in a grid")
FORMULA_PRODUCTS = Limit(
    2_000_000, "multiplications in a plan with parameters, doubled for each further such table (up to 8 times)"
)
COMPONENTS = Limit(4096, "components in a mixture, one for each case of the discrete parents")
GAUSSIAN_VARIABLES = Limit(5000, "continuous variables in one joint Gaussian")
GAUSSIAN_EXACT_PRODUCTS = Limit(3_000_000, "multiplications of fractions in a joint Gaussian")
GAUSSIAN_DECIMAL_PRODUCTS = Limit(200_000_000, "multiplications of long decimals in a joint Gaussian")
GAUSSIAN_FORMULA_PRODUCTS = Limit(1000, "multiplications in a joint Gaussian with parameters")
MOMENT_DEGREE = Limit(12, "continuous factors in one term of an expectation")
FORMULA_WEIGHTS = Limit(64, "densities and tails with parameters in one query")
CLOSED_WEIGHTS = Limit(200, "densities and tails as closed forms in one query")
SYMBOLIC_TABLES = Limit(200, "tables with parameters in one query")
SAMPLES = Limit(100_000_000, "samples")
SAMPLED_VALUES = Limit(20_000_000, "samples times moments")
SAMPLED_CELLS = Limit(5_000_000_000, "samples times variables")
PARTICLES = Limit(10_000_000, "particles")
PARTICLE_MOVES = Limit(2_000_000_000, "particles times variables times steps")
TIME_ROWS = Limit(5_000_000, "times and states in an estimate")
TIME_STEPS = Limit(2_000_000, "time steps")
UNROLLED = Limit(250_000, "variables when time is unrolled for an ordinary query")
UNROLLED_MEASUREMENTS = Limit(2000, "measurements for a query that no filter or smoother answers")
UNROLLED_TIMES = Limit(60, "times, each a query of its own on the unrolled network")
CHAIN_STATES = Limit(1024, "joint hidden states at one time")
MARKOV_STATES = Limit(2048, "states in a Markov chain")
STEP_PATHS = Limit(5_000_000, "ways for one step of a Markov chain to go")
STEP_CELLS = Limit(100_000_000, "cells in one step of a Markov chain")
FORMULA_PATHS = Limit(5000, "ways for one step to go, in a Markov chain with parameters")
GIBBS_STATES = Limit(256, "states in the matrix of a Gibbs sampler")
MATRIX_STEPS = Limit(10**30, "steps of a transition matrix")
ROUNDS = Limit(100_000, "rounds of an iteration")
RESTARTS = Limit(1000, "restarts of EM")
EM_ROUNDS = Limit(1_000_000, "rounds of EM, over all its starts")
STRUCTURE_COLUMNS = Limit(500, "columns for learning a structure")
CASES = Limit(10**15, "cases in the counts of a table")  # up to here, floats add whole numbers exactly
VERTICES = Limit(5_000_000, "vertices in a Pajek file")  # one short line can ask for any number
DECLARED_STATES = Limit(2_000_000, "states, over all the variables of a UAI file")  # a number declares them
EQUATION = Limit(2_000_000, "characters in an equation")
FOLDER_NAMES = Limit(200_000, "files and folders to search for pages")
SITE_BYTES = Limit(300_000_000, "bytes in the pages of a folder")
FILE_BYTES = Limit(300_000_000, "bytes in a file, before or after decompression")
OUTPUT_LINES = Limit(1_000_000, "lines in a program's output")
SUBMISSION_BYTES = Limit(2_000_000, "bytes in a file to mark")
SUBMISSION_CHECKS = Limit(1000, "checks in a file to mark")
SUBMISSION_LINE = Limit(10_000, "characters in a line to mark")
SUBMISSION_DIGITS = Limit(10_000, "digits in the arithmetic of an answer to mark")
SUBMISSION_DEGREE = Limit(30, "factors in a term of a formula to mark")
SUBMISSION_TERMS = Limit(10_000, "steps in multiplying out a formula to mark")
SUBMISSION_SECONDS = Limit(10, "seconds of reading one file to mark")
VARIANTS = Limit(500, "variants of a worksheet")
LOADS = Limit(1000, "files loaded by one line")
LOAD_DEPTH = Limit(16, "files loading one another")
