"""Every command. Dispatch, help, completion, the palette and the reference page all read this table."""

from itertools import pairwise

from probtui.core.base.errors import ProbError, did_you_mean
from probtui.sessions.commands.command import Command
from probtui.sessions.language.parser import Parser

_OPERATORS = ("+", "-", "*", "/", "^", "**")
_EVERYDAY_WORDS = (
    "policy",
    "vpi",
    "hidden",
    "width",
    "time",
    "reach",
    "classes",
    "matrix",
    "partition",
)  # commands that are likely names of variables too
_WORDS_BEFORE_A_NAME = ("decision", "utility", "potential")  # likewise, but their own lines may hold := or =
_QUOTED_LENGTH = 60  # characters of the line, in a hint
_FILE_OPTIONS = "Options: header=, count=, missing=, decimal=, sheet=. All but sheet start as learn had them."

# fmt: off
TOPICS: dict[str, list[Command]] = {
    "Queries": [
        Command("query", "P(… | …) [using METHOD]", "A probability, a distribution, a table, or arithmetic on them.", "asking.queries.Evaluate",
                ["P(Rain | train=delayed)", "P(heavy or delayed)", "P(Train | Rain)", "P(delayed | heavy) * P(heavy) / P(delayed)",
                 "P(heavy | delayed) using bayes"], mark="P(", aliases=["using"],
                details="And: , and ∧ ^ & ∩. Or: or ∨ ∪. Not: not ¬ ~ ! -. Given: | given. Also != < <= > >= and `in {…}`. "
                        "A state that only one variable has needs no variable name. A', A^c and Aᶜ are not A. "
                        "joint(…) leaves the standing evidence out. `help methods` lists the methods."),
        Command("steps", "steps [all | tree]", "The whole derivation of the last answer.", "asking.queries.Steps",
                ["P(Rain | delayed)", "steps", "steps tree"],
                details="`steps all` also prints long tables and sums to their end, up to 1,000 terms each. "
                        "`steps tree` draws the evaluation tree of an enumeration, or the probability tree of Bayes' rule."),
        Command("posterior", "posterior [| EVENT, …]", "Every variable's distribution, given the evidence.", "asking.posteriors.Posterior",
                ["posterior", "posterior | delayed"], takes="event", aliases=["posteriors", "marginals"]),
        Command("expectation", "E[… | …]", "An expectation. Also Var, SD, Cov, Corr, and in bits H and I(X; Y).", "asking.queries.Evaluate",
                ["E[Sum]", "E[Red * Blue | Sum >= 10]", "E[Sum | Red]", "Var(Sum)", "Corr(Red, Sum)", "H(Sum | Red)", "I(Red; Sum)"],
                model="dice", mark="E[", aliases=["E", "Var", "variance", "SD", "Cov", "covariance", "Corr", "correlation", "entropy", "H", "I"],
                details="Of any arithmetic on variables; an event counts as 1 or 0. A bare variable after the bar gives a table, "
                        "which is itself a random variable, as in Var(E[Sum | Red]). H and I average over it instead. "
                        "With a variable E[t], E[3] is that variable, and E(…) is always the expectation."),
        Command("mpe", "mpe [| EVENT, …]", "The most probable state of every unobserved variable at once.", "asking.explaining.Mpe",
                ["mpe | l0"], model="student", takes="event"),
        Command("map", "map VARIABLE, … [| EVENT, …]", "The most probable states of some variables, summing over the rest.",
                "asking.explaining.Map", ["map Difficulty, Intelligence | s1, l1"], model="student", takes="event"),
        Command("factor", "factor [NAME = EXPRESSION]", "Name a factor; multiply, sum out, reduce and normalise by hand.", "asking.factoring.NameFactor",
                ["factor f = P(Rain) * P(Maintenance | Rain)", "factor g = reduce(P(Train | Rain, Maintenance), delayed)",
                 "factor h = normalise(sum(f * g, Maintenance))", "factor phi(Train, Appointment) = <30, 5, 1, 10>"], takes="variable",
                details="Also max(f, X). The working shows where each cell came from. Standing evidence is left out."),
        Command("sample", "sample [n=] [seed=] [draws=] [steps=] [to FILE.csv]", "Samples of every variable, a row each.", "asking.sampling.Sample",
                ["sample n=8 seed=1", "sample draws=[0.75, 0.1, 0.5, 0.95]"],
                details="Parents go first, otherwise declaration order. A draw takes the first state whose cumulative probability exceeds it. "
                        "Samples that disagree with the evidence are rejected. In time, steps= is the length of a run."),
    ],
    "Observing": [
        Command("observe", "observe EVENT, …", "Add standing evidence, which joins every later query.", "observing.evidence.Observe",
                ["observe train=delayed", "observe Rain != none", "observe Train likelihood <1, 4>", "observe P(Train) = <0.2, 0.8>"], takes="event",
                details="A state replaces what was known of its variable, and a set of states narrows it. In time, "
                        "U[1..2] = [no, yes] replaces those times alone, and U[1..] = […] all from time 1 on. "
                        "U[1..] from FILE reads a series; time=, count= and dates= settle its columns. Soft evidence is "
                        "Pearl's (the likelihood of a report in each state) or Jeffrey's (what the variable's posterior is to be)."),
        Command("retract", "retract [VARIABLE, …]", "Drop the evidence on some variables, or all of it.", "observing.evidence.Retract",
                ["observe delayed", "retract Train", "retract"], takes="variable", aliases=["unobserve"],
                details="In time, name all of a variable (U), one time (U[5]) or a run of times (U[2..4], U[2..])."),
        Command("evidence", "evidence", "List the standing evidence and its probability.", "observing.evidence.ShowEvidence",
                ["observe delayed", "evidence"]),
        Command("explain", "explain P(… | …)", "How each observation in turn moves the answer, and why.", "asking.reasons.Explain",
                ["explain P(i1 | g3, d1)"], model="student", takes="event"),
        Command("inform", "inform VARIABLE [| EVENT, …]", "What to observe next: the others, by mutual information in bits.", "asking.reasons.Inform",
                ["inform Intelligence"], model="student", takes="variable"),
        Command("scenario", "scenario [NAME | use NAME | drop NAME]", "Name the standing evidence and interventions; alone, list the scenarios.", "asking.scenarios.Scenario",
                ["observe delayed", "scenario late", "retract", "scenario", "scenario use late", "scenario drop late"], takes="scenario", aliases=["scenarios"],
                details="`use` makes a scenario's conditions the standing ones. To change a scenario, name it again."),
        Command("compare", "compare [VARIABLE, … | P(…)] [top=]", "The scenarios side by side; alone, the variables that differ most.", "asking.comparing.Compare",
                ["observe delayed", "scenario late", "do Maintenance=yes", "scenario works", "compare Rain", "compare P(miss)", "compare"], takes="variable",
                details="Standing evidence that has no name gets a column too. Evidence after a bar joins every scenario."),
        Command("impact", "impact P(…) [top=]", "Which observation matters: the answer now, less the answer without each.", "asking.what_if.Impact",
                ["observe g3, d1", "impact P(i1)"], model="student", takes="event",
                details="Soft evidence, interventions and the query's own conditions are left out in turn too."),
        Command("sensitivity", "sensitivity P(…) [top=] [by=]", "A tornado of the table cells, by the size of the answer's derivative.", "asking.what_if.Sensitivity",
                ["sensitivity P(heavy | delayed)", "sensitivity P(miss) top=3 by=0.05"], takes="event", aliases=["tornado"],
                details="A bar is the answer's range as its cell moves each way by 0.1, or by=. The rest of the row keeps its proportions. "
                        "A table that repeats in time, a noisy-OR's strength and a family's constant each count as one number."),
    ],
    "Models": [
        Command("var", "var NAME, … [in {STATE, …} | in LOW..HIGH]", "Declare variables. With no states they are true or false.", "editing.declaring.Declare",
                ["var Season in {dry, wet}", "var Burglary, Earthquake", "var Red, Blue in 1..6"], model="",
                details="Declared again, a variable keeps its numbers: a new state has probability 0, and only such a state can be dropped. "
                        "With numbers=erase, or with no state in common, it starts afresh. `var X continuous` can be any real number."),
        Command("table", "P(X | PARENTS) = …", "Give a row, a column, a cell, or a joint table.", "editing.tables.Define",
                ["var Cloudy, Wet, Cold, Windy", "P(Cloudy) = <0.4, 0.6>", "P(wet | cloudy) = 80%", "P(Wet | ¬cloudy) = uniform",
                 "P(Cold, Windy) = <0.1, 0.2, 0.3, 0.4>"], model="", mark=")=", aliases=["uniform", "noisy_or"],
                details="Numbers are read exactly. A row's last free cell is the remainder. A row within 0.001 of 1 is rescaled. "
                        "In a joint table the last variable varies fastest; P(a, b) = 0.08 gives one of its cells. "
                        "P(a | B) = <0.9, 0.1> gives a column, and counts <3, 5, 2> numbers in proportion. A missing row is never filled in. "
                        "<0.3, ?, ?> leaves cells open, and after one cell others=rescale keeps the rest of the row in proportion. "
                        "P(Fever | Cold, Flu) = noisy_or(0.4, 0.8, leak=0.01) gives the chance that each cause alone suffices."),
        Command("arrows", "A -> B -> C", "Arrows. New names are true or false, and rows are copied for each state of a new parent.", "editing.arrows.Arrows",
                ["Battery -> Ignition -> Starts", "Gas -> Starts"], model="", mark="->"),
        Command("distribution", "NAME, … ~ DISTRIBUTION", "Give variables a named distribution. A new name is declared by it.", "editing.distributions.Distribute",
                ["Heads ~ binomial(10, 0.3)", "Kept ~ binomial(Heads, 1/2)", "Red, Blue ~ uniform(1..6)", "Aces ~ hypergeometric(N=52, K=4, n=5)",
                 "First, Second ~ draw({red: 3, blue: 5})", "Card1..Card5 ~ draw(1..52)",
                 "Harvest ~ normal(5, sd=2)", "Cost ~ normal(10 - 0.5 * Harvest, var=1)", "P(buys | Cost) = sigmoid(6 - Cost)", "Bias ~ beta(2, 3)"],
                model="", mark="~", aliases=["bernoulli", "binomial", "hypergeometric", "geometric", "negative_binomial", "poisson", "draw", "urn",
                                             "continuous", "normal", "exponential", "beta", "gamma", "sigmoid", "probit"],
                details="Discrete: binomial(n, p), uniform(1..6), hypergeometric(N=, K=, n=), bernoulli(p), geometric(p), negative_binomial(r, p) and poisson(rate). The geometric and the negative binomial count trials, "
                        "or with counts=failures from 0. An argument may be a number, a parameter or a variable, which becomes a parent. "
                        "Several names are independent copies. P(Heads | bent) = binomial(10, 3/4) gives one row. "
                        "With draw they are taken from one urn in order, without replacement unless replace=true; count(red) then says how many are red. "
                        "Continuous: normal(mean, sd=… or var=…), uniform(0, 10), exponential(rate=2), beta(a, b) and gamma(shape, rate=2). "
                        "A continuous variable may stand in a normal's mean, a binomial's p, sigmoid(…) and probit(…), linearly. density(Cost=7) asks for its density at a point."),
        Command("function", "NAME := EXPRESSION", "A variable that others determine.", "editing.functions.Function",
                ["Gap := abs(Red - Blue)", "Lucky := Red=6 or Blue=6"], model="dice", mark=":=",
                details="Use + - * / // % **, mod, any of `help functions`, comparisons and logic. An event counts as 1 or 0. "
                        "Of continuous variables, take a weighted sum or one interval: Y := 2*X + 1, High := X > 7."),
        Command("show", "show [VARIABLE, …]", "The network, or a variable's table.", "editing.display.Show",
                ["show", "show Train", "show factors", "show moral", "show graph"], takes="variable",
                details="`show factors` draws the factor graph, `show moral` the moral graph, and `show graph` the model as it is. "
                        "The Network pane keeps to the last. Where a variable has such a name, type `show as factors`."),
    ],
    "Editing": [
        Command("forget", "forget VARIABLE, … or P(X | …)", "Erase a variable's table and the arrows into it, or just some rows.", "editing.forgetting.Forget",
                ["forget Appointment", "P(Appointment) = uniform", "forget P(Train | none, yes)"], takes="variable"),
        Command("rename", "rename VARIABLE[=STATE] to NAME", "Rename a variable or a state, everywhere.", "editing.renaming.Rename",
                ["rename Rain to Sky", "rename Sky=none to dry"], takes="variable"),
        Command("delete", "delete VARIABLE", "Delete a variable. Its children get the old model's P(child | remaining parents).", "editing.surgery.Delete",
                ["delete Maintenance", "steps"], takes="variable", details="Evidence, losses and named factors on it go too."),
        Command("remove", "remove [A -> B]", "Remove an arrow, and say what that costs; alone, rank the arrows by that.", "editing.surgery.Remove",
                ["remove", "remove Rain -> Train"], takes="variable",
                details="The child's table becomes the old model's P(child | remaining parents). The cost is KL(old ‖ new), in bits."),
        Command("merge", "merge VARIABLE {STATE, …} as NAME", "Make one state of several. Every table becomes the old model's conditional.", "editing.surgery.Merge",
                ["merge Rain {light, heavy} as wet"], takes="variable"),
        Command("reverse", "reverse A -> B", "Turn an arrow round by Bayes' rule. The joint distribution stays as it is.", "editing.surgery.Reverse",
                ["reverse Rain -> Maintenance"], takes="variable", details="Each of the two gains the other's parents."),
    ],
    "Reasoning": [
        Command("given", "given FACT", "State a probability, an equation, an inequality or an independence. Facts stand in place of a network.", "asking.facts.Given",
                ["given P(cloudy | rain) = 80%", "given P(cloudy) = 0.4", "given P(rain) = 0.1", "P(rain | cloudy)", "given wind ⊥ rain", "given P(wind) >= 2 P(rain)"], model="", takes="event",
                details="New names are propositions, and no independence is assumed. `a ⊥ b | c` speaks of c alone, and not of ¬c; `a ⊥ b ⊥ c` is mutual; "
                        "`a, b disjoint` never happen together. Where the facts leave an answer open, it is a range if that is exact."),
        Command("worlds", "worlds [EVENT] [| EVENT, …]", "The possible worlds as a grid, with the event and the evidence marked.",
                "asking.worlds.Worlds", ["worlds Sum >= 10 | Red=6"], model="dice", takes="event"),
        Command("param", "param NAME, …", "Declare symbols that may stand for numbers in tables.", "asking.symbols.Param",
                ["param p", "P(b) = p", "P(b | a)"], model="burglary"),
        Command("let", "let [NAME = VALUE, …]", "Give parameters values that stand; alone, list them.", "asking.letting.Let",
                ["param p", "P(b) = p", "P(b | a) at p=0.01", "let p = 1/3", "P(b | a)", "let p = ?"], model="burglary",
                details="`at p=0.01, q=1/2` after a question gives values for that line alone. A new name is declared by `let`, "
                        "and the value ? makes it a symbol again. Tables keep their formulas; solve and plot still vary their unknown."),
        Command("solve", "solve … = … for NAME", "The values of a parameter that make an equation hold.", "asking.symbols.Solve",
                ["param p", "P(b) = p", "solve P(b | a) = 1/2 for p"], model="burglary", takes="event"),
        Command("plot", "plot P(…) against NAME or CELL [from LOW..HIGH]", "An answer against a parameter or any table cell.", "asking.symbols.PlotAgainst",
                ["plot P(b | j, m) against P(b) from 0..0.02"], model="burglary", takes="event"),
    ],
    "Structure": [
        Command("independence", "A ⊥ B [| C, …]", "Whether the graph guarantees independence; with events, the numerical test.", "asking.independence.Independence",
                ["Gas ⊥ Radio", "Gas _|_ Radio | Moves"], model="car", mark="⊥", aliases=["_|_"],
                details="Standing evidence counts as observed. With C=c after the bar, the test is numerical, within that context."),
        Command("blanket", "blanket VARIABLE", "The Markov blanket.", "asking.independence.Blanket", ["blanket Ignition"], model="car", takes="variable"),
        Command("separate", "separate A, B [| C, …]", "The minimal sets that d-separate two variables, beyond what is given.",
                "asking.structure.Separate", ["separate Gas, Radio | Moves", "separate {Gas, Moves}, Radio"], model="car", takes="variable",
                details="A side may be a set: {A, B}, C, or A, B from C. Standing evidence counts as given, and no set holds a hidden variable."),
        Command("independences", "independences [VARIABLE, …] [| C, …]", "Each pair with no arrow, and one smallest separator.",
                "asking.structure.Independences", ["independences", "independences Gas"], model="car", takes="variable", aliases=["independencies"],
                details="With one variable, the pairs that hold it; with several, the pairs among them. Of very many pairs, the first."),
        Command("equivalent", "equivalent", "The arrows that data cannot turn round, and those that it can.",
                "asking.structure.Equivalent", ["equivalent"], model="car", aliases=["cpdag"],
                details="The CPDAG, from the v-structures and Meek's rules, and the number of graphs that state the same independences."),
        Command("width", "width [order=ORDER] [| C, …]", "The induced width of an elimination order; alone, of each heuristic.",
                "asking.structure.Width", ["width order=[Grade, Letter]", "width order=min-fill", "width"], model="student", takes="variable",
                details="An order is min-fill, min-degree (or min-neighbors), min-weight, weighted-min-fill, or a list of variables, after which min-fill orders any that are left. "
                        "What is observed or set is left out of the graph."),
        Command("parameters", "parameters", "The free numbers in the network, and in its joint table.", "asking.independence.Parameters", ["parameters"], model="burglary"),
    ],
    "Causes": [
        Command("do", "do VARIABLE=STATE, …", "Set variables by intervention, in every later query.", "observing.evidence.Do",
                ["do Maintenance=yes", "P(Rain | delayed)", "retract Maintenance"], takes="event",
                details="The arrows into them are cut. For one query, write P(… | do(X=x)); do(X) gives a row for each state."),
        Command("adjust", "adjust CAUSE, … -> OUTCOME, … [| VARIABLE, …]", "What to adjust for: the minimal back-door sets, or else a front door.",
                "asking.adjusting.Adjust", ["adjust Maintenance -> Appointment", "P(miss | do(Maintenance=yes))"], takes="variable",
                details="It reads only the arrows, and leaves out hidden variables. Variables after the bar are known already."),
        Command("hidden", "hidden [VARIABLE, …]", "Mark variables that no data can hold; alone, list them.", "observing.hiding.Hide",
                ["hidden Maintenance", "hidden"], takes="variable",
                details="Nothing is adjusted for a hidden variable, and EM fills it in. A question may still suppose its state."),
        Command("unhide", "unhide [VARIABLE, …]", "Let some hidden variables be observed again, or all of them.", "observing.hiding.Unhide",
                ["hidden Rain, Maintenance", "unhide Rain", "unhide"], takes="variable"),
    ],
    "Decisions": [
        Command("decision", "decision NAME, … [in {OPTION, …}]", "Declare a choice. An arrow into it says what is known when it is made.", "editing.decisions.DeclareDecision",
                ["decision Leave in {early, late}", "Rain -> Leave"],
                details="With no options it is true or false. A variable with no numbers may become a decision, and keeps its states and arrows. "
                        "Decisions are made in the order of the arrows, and otherwise as declared. Nothing that was known is forgotten."),
        Command("utility", "utility NAME(VARIABLE, …) = <…> or NAME := EXPRESSION", "Payoffs, as a table or by a formula. Utilities add.", "editing.utilities.DeclareUtility",
                ["decision Leave in {early, late}", "utility Calm(Leave, Train) = <5, 3, 10, -20>", "utility Calm(late, delayed) = -15", "utility Sleep := 4 * (Leave=late)"],
                takes="event",
                details="The last variable varies fastest, and a state in the brackets gives just that part of the table. A payoff may be a parameter, "
                        "or `forbidden` for a case that no policy may risk. With no variables a utility is a constant."),
        Command("EU", "EU(OPTION | …), MEU(…), VPI(VARIABLE, … | …)", "Expected utility, its maximum, and the value of perfect information.", "asking.queries.Evaluate",
                ["EU(take | bad)", "EU(Umbrella)", "MEU()", "MEU(bad)", "VPI(Forecast)", "VPI(Weather | bad)"],
                model="umbrella", mark="EU(", aliases=["MEU", "VPI"],
                details="Every other decision is made at its best. VPI is the gain in MEU from knowing the variables before the first decision. "
                        "A bare variable after the bar gives a row for each state. `walk` rolls the decision tree back, and `steps tree` draws it."),
        Command("decide", "decide [DECISION] [| EVENT, …]", "The first decision's options, or another's, the best first: by expected utility, or by expected loss.", "asking.decisions.Decide",
                ["loss walk | Rain = <0, 2, 10>", "loss taxi = 3", "decide | delayed"], takes="event"),
        Command("policy", "policy [DECISION] [| EVENT, …]", "The best option in each situation, and its expected utility.", "asking.decisions.ShowPolicy",
                ["policy Site", "policy"], model="wildcatter", takes="variable",
                details="A situation is a state for each known variable that the choice depends on. Those that cannot arise are left out."),
        Command("vpi", "vpi [| EVENT, …]", "What each variable would be worth knowing before deciding, the most first.", "asking.decisions.RankInformation",
                ["vpi", "vpi | bad"], model="umbrella", takes="event"),
        Command("loss", "loss ACTION | VARIABLE, … = <…>", "An action's loss in each state.", "asking.decisions.Loss",
                ["loss walk | Rain = <0, 2, 10>", "loss taxi = 3"], takes="variable"),
    ],
    "Undirected": [
        Command("potential", "potential NAME(VARIABLE, …) = <…>", "A factor of a Markov network. New variables are true or false.", "editing.potentials.DeclarePotential",
                ["potential Friends(A, B) = <30, 5, 1, 10>", "potential Agree(B, C) := 1 + 99 * (B = C)", "potential Friends(A=false, B=false) = 20", "P(C)"],
                model="", takes="variable",
                details="The last variable varies fastest. A potential is never negative, and need not sum to 1. A variable in no potential is uniform."),
        Command("edges", "A -- B -- C", "Undirected edges, with no numbers. New names are true or false.", "editing.potentials.Edges",
                ["A -- B -- C -- D -- A"], model="", mark="--", details="`remove A -- B` takes one away."),
        Command("partition", "partition [| EVENT, …]", "Z: the product of the potentials, summed over the worlds that agree with the evidence.", "asking.partition.Partition",
                ["partition", "partition | c0"], model="misconception", takes="event",
                details="Standing evidence counts. It also gives ln Z. Of a Bayesian network, it is the probability of the evidence."),
        Command("moralise", "moralise", "Make a Bayesian network a Markov network, with its tables as the potentials.", "editing.potentials.Moralise",
                ["moralise", "P(Rain | delayed)"], aliases=["moralize"], details="No probability changes, and `undo` brings the arrows back."),
    ],
    "Sequences": [
        Command("filter", "filter VARIABLE [ahead=] [using particles]", "Each time's distribution, given the observations up to it.", "observing.chains.Filter",
                ["filter Weather", "filter Weather using particles n=1000 seed=1",
                 "filter Weather[0] using particles particles=[sun, sun, rain] draws=[0.1, 0.85, 0.5]"], model="weather", takes="variable", methods=["particles"],
                details="Declare `var Weather[t]`, give tables for Weather[0] and for Weather[t] given [t-1], and "
                        "`observe Umbrella[0..] = [yes, ?, no]` or `observe Umbrella[0..] from FILE`. "
                        "On normal variables it is the Kalman filter: see `load tracking`. "
                        "`using particles` estimates it, from n= particles and a seed=, or by hand from particles=[…] and draws=[…]."),
        Command("predict", "predict VARIABLE [ahead=] [using particles]", "The times after the last observation, or the times named.", "observing.chains.Predict", ["predict Weather ahead=3", "predict Weather[12]"], model="weather", methods=["particles"]),
        Command("smooth", "smooth VARIABLE", "Each time's distribution, given all the observations.", "observing.chains.Smooth", ["smooth Weather"], model="weather"),
        Command("viterbi", "viterbi VARIABLE, … [from=]", "The most probable path, and its probability given the evidence.", "observing.chains.Viterbi", ["viterbi Weather"], model="weather",
                details="The path starts at the first observed time, or at from=. Earlier times are summed out."),
    ],
    "Chains": [
        Command("stationary", "stationary VARIABLE, …", "The distribution that a step leaves unchanged.", "observing.markov.Stationary", ["stationary Weather"], model="weather",
                details="A parent with no time index may be given after a bar, here and in reach, time to, classes and matrix."),
        Command("reach", "reach EVENT [before EVENT] [from START]", "From each start, the probability of ever getting there.", "observing.markov.Reach",
                ["var Coins[t] in 0..4", "var Bet[t] in {-1, 1}", "P(Bet[t]) = <3/5, 2/5>", "Coins[t] := Coins[t-1] + Bet[t] * (0 < Coins[t-1] < 4)",
                 "reach Coins=4", "reach Coins=3 before Coins=1 from 2"], model=""),
        Command("time", "time to [return to] EVENT [from START]", "From each start, the expected number of steps to get there.", "observing.markov.TimeTo",
                ["time to Weather=rain", "time to return to Weather=sun", "time to return to Weather"], model="weather",
                details="It is ∞ where the chain may never get there. A return takes at least one step."),
        Command("classes", "classes VARIABLE, …", "The communicating classes: recurrent or transient, and their periods.", "observing.markov.Classes",
                ["classes Weather"], model="weather", details="It also says whether the chain is irreducible, aperiodic and reversible."),
        Command("matrix", "matrix VARIABLE, … or gibbs [steps=]", "The n-step transition matrix, of a chain or of a Gibbs sampler.", "observing.markov.Matrix",
                ["matrix Weather steps=3", "load sprinkler", "matrix gibbs | sprinkler, wetgrass", "matrix gibbs sweep steps=2 | sprinkler, wetgrass"], model="weather",
                details="A step of `gibbs` redraws a variable picked at random. One of `gibbs sweep` redraws them all in turn, or in the order=[…] given."),
    ],
    "Learning": [
        Command("learn", "learn FILE using METHOD [OPTIONS]", "A network from a table or a workbook.", "data.learning.Learn",
                ["learn tennis using naive class=Play smoothing=0", "P(Play | sunny, cool, high, strong)", "learn tennis using chow-liu", "walk"],
                model="", takes="source", methods=["counts", "naive", "tan", "aode", "chow-liu", "hill-climb", "em"],
                details="Methods: counts (for the arrows typed so far), naive, tan, aode, chow-liu, hill-climb, em (from the tables typed so far; Baum–Welch on a model in time). Options: smoothing=1, ignore=[…]; "
                        "continuous=[…], fitted by least squares, with variance=unbiased or ml; class= for classifiers; parents=4 for hill-climb; rounds=, tolerance=, restarts= and seed= for em, and in time sequence=COLUMN, time= and dates=. For the file: header=[A, B] or first or a line, "
                        "count=COLUMN or none, missing=[…], decimal=point or comma, sheet=NAME. A blank or ? is missing, and EM fills it in where that matters."),
        Command("update", "update FILE [OPTIONS] | OUTCOMES", "Add more rows to the counts, or narrow a beta belief. The arrows stay.", "data.learning.Update",
                ["learn tennis using naive", "update tennis"], model="", takes="file", details=_FILE_OPTIONS),
        Command("classify", "classify FILE [class=] [OPTIONS] [to FILE.csv]", "Predict each row's class, with accuracy and a confusion matrix.", "data.classifying.Classify",
                ["learn tennis using naive", "classify tennis"], model="", takes="file", details=_FILE_OPTIONS),
    ],
    "Walks": [
        Command("walk", "walk [QUERY | MODE]", "Go through an answer one step at a time.", "walking.StartWalk",
                ["walk P(Rain | delayed)", "next", "back"], takes="event",
                details="Alone, it walks the last answer. A family has the modes enumeration and peeling; PageRank has iteration and surfer."),
        Command("next", "next [COUNT]", "The next frame of the walk.", "walking.Next"),
        Command("back", "back [COUNT]", "The frame before.", "walking.Back", aliases=["previous", "prev"]),
        Command("first", "first", "The first frame.", "walking.First"),
        Command("last", "last", "The final result.", "walking.Last"),
        Command("goto", "goto NUMBER | ASSIGNMENT", "Jump to a frame.", "walking.Goto",
                ["heredity family0", "goto 3", "goto Lily.gene=0, James.gene=2, Harry.gene=1, Harry.trait=false"], model="", takes="event"),
        Command("focus", "focus NAME", "Select a person or a page in the walk.", "walking.Focus", ["pagerank corpus0", "focus 3.html"], model=""),
        Command("eliminate", "eliminate VARIABLE", "In a walk of elimination, pick the next variable.", "walking.Eliminate",
                ["walk P(Rain | miss) using elimination", "eliminate Train"], takes="variable"),
    ],
    "CS50": [
        Command("heredity", "heredity FILE [mutation=] [gene=] [trait=] [sheet=]", "A family as a network, with everyone's posterior.", "data.families.Heredity",
                ["heredity family0", "P(Harry.gene)", "heredity family1 mutation=0.05 gene=<0.9, 0.08, 0.02>"], model="", takes="source",
                details="The file has the columns name, mother, father and trait, or is a .ped or .fam pedigree. family0 to family2 are bundled."),
        Command("pagerank", "pagerank SOURCE [damping=] [rounds=] [tolerance=] [top=] [OPTIONS]", "Rank a folder of HTML, an edge list or a Pajek file.", "data.ranking.PageRank",
                ["pagerank corpus0", "pagerank corpus0 rounds=1", "pagerank corpus1 using sampling n=10000 seed=1",
                 "pagerank corpus2 personal={ai.html: 3, c.html: 1}", 'pagerank {"1.html": {"2.html"}, "2.html": set()}'], model="", takes="source", methods=["iteration", "sampling"],
                details="The source may be a corpus as Python prints it. personal=[a, b] or {a: 1, b: 3} gives the pages to which the surfer jumps, from dead ends too. "
                        "With no source, the corpus last ranked, with its damping and personal pages. With no option the ranks are converged, and exact up to 40 pages. "
                        "`undirected` or `directed` overrules the file. weight=COLUMN or weight=none chooses the weights, and repeats=count adds repeated links up. "
                        "source=, target=, sheet= and header=yes, no or [names] settle the columns; case=keep tells Home from home. corpus0 to corpus2 are bundled."),
        Command("damping", "damping NUMBER", "In a PageRank walk, change the damping and keep the place.", "data.damping.Damping",
                ["pagerank corpus0", "next 3", "damping 0.5"], model=""),
        Command("transition", "transition PAGE", "The surfer's next page, in the corpus last ranked.", "data.ranking.Transition",
                ["pagerank corpus0", 'transition "1.html"'], model=""),
        Command("check output", "check output FILE", "Mark what your heredity.py or pagerank.py printed, and name the likely bug.", "tutoring.program_output.CheckOutput",
                takes="file", details="It is marked against the family or corpus that is loaded, or else the bundled one with those names."),
    ],
    "Teaching": [
        Command("check", "check QUESTION = ANSWER", "Mark an answer to the digits typed, and name the likely mistake.", "tutoring.checking.Check",
                ["check P(heavy | delayed) = 0.051", "check map Rain, Maintenance | delayed = none, yes", "check Rain ⊥ Appointment | Train = yes",
                 "check P(Rain) = ?", "pagerank corpus0", "check PR(1.html) = 0.2202"], takes="event",
                details="The question is any line with an answer: numbers, names, or yes or no. A tie is right, and ? leaves it unanswered. "
                        "A rounded answer needs two significant digits. What CS50's programs should print is right."),
        Command("quiz", "quiz [TOPIC] [n=] [tries=] [seed=]", "Questions to answer, on the model or on a topic such as bayes or counting.", "tutoring.quizzing.StartQuiz",
                ["quiz bayes seed=1", "hint", "answer 0.24", "skip"],
                details="The topics joint, conditional, bayes and independence are on the model. So are expectation, variance, distributions, draws and chains, if it suits them; otherwise they are word problems, as counting always is. "
                        "Five questions, with three tries at each. Type an answer by itself. Standing evidence is left out. `export` writes the questions with their key."),
        Command("answer", "answer NUMBER or yes or no", "Answer the quiz's question. The word `answer` may be left out.", "tutoring.quizzing.AnswerQuiz"),
        Command("hint", "hint", "The next step towards the quiz's answer.", "tutoring.quizzing.Hint"),
        Command("skip", "skip", "Give up the quiz's question, and see its solution.", "tutoring.quizzing.Skip"),
        Command("export", "export FILE [questions] [steps=] [variants=] [OPTIONS]", "Write a key or a worksheet as .md, .tex, .html, .json or .prob.", "assignments.exporting.Export",
                ["P(Rain | delayed)", "export key.html", "export worksheet.tex questions", "export homework.prob questions", "export sheets/ variants=3 seed=1"],
                takes="file", in_files=False,
                details="With `questions` it is a worksheet: the whole problem, and no answer. A .prob worksheet is a file to fill in, and a .prob key is for `probtui mark`. "
                        "The comment above a question is its wording. steps=none, full or all gives a key less or more working. "
                        "variants= fills a folder with worksheets that have other numbers, and their keys; seed= repeats them, and format= is html unless given. "
                        "Also `overwrite`, and `update` for answers that differ from the recorded ones."),
    ],
    "Session": [
        Command("load", "load SOURCE", "Replace the model with a bundled example or a file.", "files.loading.Load",
                ["load burglary"], takes="source", aliases=["open"],
                details="Findings saved in a network file become standing evidence; `retract` drops them. A .uai file's findings are in the .evid file beside it."),
        Command("examples", "examples", "List the bundled examples and lessons.", "files.loading.Examples", ["examples"], aliases=["lessons"]),
        Command("new", "new", "Start again with no model.", "control.New", ["new"]),
        Command("undo", "undo [COUNT]", "Take back the last change, or up to 500.", "control.Undo", ["observe delayed", "undo"]),
        Command("save", "save FILE.prob [overwrite] [update]", "Save the session: its lines, each with its answer.", "files.saving.Save",
                ["P(Rain | delayed)", "save lesson.prob"], takes="file", in_files=False,
                details="save, write and export replace only a file that this session wrote or opened as its own, unless the line ends in overwrite. "
                        "Answers that differ from those that a loaded session recorded are written only with update. An input that has changed or gone is copied to FILE.files."),
        Command("write", "write FILE [overwrite]", "Write the model, in the format that the suffix names.", "files.writing.Write",
                ["write model.prob", "write model.bif"], takes="file", in_files=False,
                details="Formats: .prob, .bif, .xml, .net, .xdsl, .uai, .json for linear-Gaussian networks, and for the graph alone .dot and .mmd. For pyAgrum, write .bif: it misreads .xdsl."),
        Command("resume", "resume [NAME]", "Go on from an earlier session, in place of this one.", "arriving.Resume", in_files=False,
                details="With no name, the latest that is not running. The start screen and `probtui journals` list them. The session that is left keeps its journal."),
        Command("set", "set [NAME VALUE]", "Change a setting: arithmetic, digits, steps or numbers.", "control.Set",
                ["set arithmetic float", "set digits 6", "set steps off", "set numbers decimal", "set"], takes="setting",
                details="arithmetic: auto (exact when the plan takes about a second or less), exact or float. "
                        "digits: 1 to 15 decimal places. steps: auto (a short derivation in the app and the REPL), on or off. "
                        "numbers: the working is in fractions, in decimals, or (auto) in fractions while they stay short."),
        Command("help", "help [TOPIC]", "The ten commands to begin with, a topic's commands, or one command with examples.", "helping.Help",
                ["help", "help decisions", "help observe"], takes="topic", aliases=["?"]),
        Command("quit", "quit", "Leave.", "control.Quit", in_files=False, aliases=["exit"]),
    ],
    "Screen": [
        Command("app", "app", "Go on in the full-screen app.", "control.App", in_files=False, aliases=["tui"]),
        Command("repl", "repl", "Go on in the plain REPL.", "control.Repl", in_files=False),
        Command("welcome", "welcome", "Show the app's start screen.", "arriving.Welcome", in_files=False),
        Command("browse", "browse [FOLDER]", "Pick a file to open, in the app.", "arriving.Browse", takes="file", in_files=False),
        Command("pin", "pin [VARIABLE, …]", "Keep variables at the top of the app's Posterior pane.", "asking.pinning.Pin",
                ["pin Rain, Train", "pin"], takes="variable"),
        Command("unpin", "unpin [VARIABLE, …]", "Let some pinned variables go, or all of them.", "asking.pinning.Unpin",
                ["pin Rain, Train", "unpin Rain", "unpin"], takes="variable"),
        Command("theme", "theme [dark or light]", "Choose the app's colours, for this run and later ones.", "arriving.Theme", takes="theme", in_files=False),
        Command("clear", "clear", "Clear the screen. The session stays.", "control.Clear", in_files=False),
    ],
}
# fmt: on

COMMANDS = [command for commands in TOPICS.values() for command in commands]
BY_WORD = {word: command for command in COMMANDS if not command.mark for word in (command.name, *command.aliases)}
_BY_MARK = {command.mark: command for command in COMMANDS if command.mark}


def find_command(parser: Parser) -> Command:
    """The line's command. A first word that names one is taken from the parser."""
    first = parser.next
    signs = [token.sign for token in parser.tokens[parser.position :]] + [""]
    marks = [sign for sign in signs if sign in _BY_MARK]
    # A variable may be called filter, or Sample size. So a mark outranks the first word if it comes right after it,
    # or if that word has a capital.
    is_name = signs[1] in (*_BY_MARK, ",", "=") or (bool(marks) and not first.text.islower())
    if "-" in signs and _draws_an_edge(parser):
        return _BY_MARK["--"]
    if _gives_a_distribution(parser):
        return _BY_MARK["~"]
    if not marks and (parser.at_statistic() or (first.text == "E" and signs[1] == "[" and "=" not in signs)):
        return _BY_MARK["P("]
    if _names_a_command(parser) and not is_name:
        word = parser.advance().text.lower()
        if word == "check" and "=" not in signs and parser.accept("output"):  # with `=`, it is a name in an answer
            word = "check output"
        return BY_WORD[word]
    if marks:
        return _BY_MARK[marks[0]]
    if "(" not in signs and ("<-" in signs or ("<", "-") in pairwise(signs)):
        return _BY_MARK["->"]
    if "(" in signs[:2] or first.kind != "word" or first.text[0].isdigit() or signs[1] in _OPERATORS:
        return _BY_MARK[")=" if _gives_a_value(signs) else "P("]
    if (parser.names_a_number(first) or first.text == "MEU") and "=" not in signs[:2]:
        return _BY_MARK["P("]
    raise _no_command(parser, signs)


def _no_command(parser: Parser, signs: list[str]) -> ProbError:
    first, hint = parser.next, "`help` lists the commands"
    if "=" in signs:
        hint = f"to set evidence, type `observe {parser.line.strip()[:_QUOTED_LENGTH]}`"
    if signs[1] == "=" and any(sign in (*_OPERATORS, "(") for sign in signs[3:]):
        hint = f"to define a variable, write {first.text} := …; for a parameter, `let {first.text} = …`"
    span = (first.start, first.end)
    return ProbError(f"no command is called {first.text}", did_you_mean(first.text, BY_WORD) or hint, span)


def _names_a_command(parser: Parser) -> bool:
    """An everyday word starts a name if the line defines something, as `time to failure ~ geometric(0.1)` does."""
    word = parser.next.text.lower()
    if parser.next.kind == "string" or word not in BY_WORD:
        return False
    if word in _WORDS_BEFORE_A_NAME:
        is_alone = parser.ahead().text in ("", "at")
        return not parser.names_a_number(parser.next) if is_alone else parser.ahead().kind != "symbol"
    if word not in _EVERYDAY_WORDS:
        return True
    signs = [token.sign for token in parser.tokens[parser.position :]]
    tilde = parser.tilde()
    is_distributed = tilde is not None and parser.ahead(tilde - parser.position + 2).sign == "("
    has_arrow_back = "<-" in signs or signs[1:3] == ["<", "-"]
    if is_distributed or has_arrow_back or any(sign in _BY_MARK for sign in signs) or signs[1] in _OPERATORS:
        return False
    return not parser.names_a_number(parser.next) or parser.ahead().text not in ("", "at")


def _draws_an_edge(parser: Parser) -> bool:
    """`A -- B` does, though `3 -- 2` is arithmetic, and `remove A -- B` is a command."""
    first, edges = parser.next, parser.edge_signs()
    if not edges or first.kind not in ("word", "string") or first.text[0:1].isdigit():
        return False
    if first.kind == "word" and (parser.names_a_number(first) or first.text == "MEU"):
        return False
    if any(token.sign in (":=", "=", "|", "⊥") for token in parser.tokens):
        return False
    is_name = parser.ahead().start == edges[0][0] or parser.ahead().sign == "," or not first.text.islower()
    return is_name or not _names_a_command(parser)


def _gives_a_distribution(parser: Parser) -> bool:
    """`observe ~rain` does not, though `Sample ~ binomial(…)` does."""
    first, tilde = parser.next, parser.tilde()
    if tilde is None or not _names_a_command(parser):
        return tilde is not None
    name, bracket = (parser.ahead(tilde - parser.position + distance) for distance in (1, 2))
    is_call = name.kind == "word" and name.text != "P" and bracket.sign == "("
    return is_call and (tilde == parser.position + 1 or not first.text.islower())


def _gives_a_value(signs: list[str]) -> bool:
    """Whether `=` follows an outermost closing bracket, and is not just `= ?`."""
    depth = 0
    for sign, after, then in zip(signs, signs[1:], signs[2:]):
        depth += {"(": 1, ")": -1}.get(sign, 0)
        if sign == ")" and depth == 0 and after == "=":
            return then != "?"
    return False
