"""Saved findings, and files that must not be read as another model in silence."""

import re
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from support import answer, refusal, run, started, values

from probtui.core.base.words import quoted

# One model: P(Sky) = <0.2, 0.3, 0.5> and P(Wet=y | Sky) = <0.9, 0.5, 0.1>. So P(Sky | Wet=y) = <18, 15, 5>/38.
PRIOR = [Fraction(2, 10), Fraction(3, 10), Fraction(5, 10)]
POSTERIOR = [Fraction(18, 38), Fraction(15, 38), Fraction(5, 38)]
FILES = {
    "dne": """bnet N {
node Sky { states = (a, b, c); parents = (); probs = (0.2, 0.3, 0.5); };
node Wet { states = (y, n); levels = (1, 0); parents = (Sky); probs = ((0.9, 0.1), (0.5, 0.5), (0.1, 0.9)); @ };
};""",
    "net": """net { }
node Sky { states = ("a" "b" "c"); }
node Wet { states = ("y" "n"); @ }
potential (Sky) { data = (0.2 0.3 0.5); }
potential (Wet | Sky) { data = ((0.9 0.1) (0.5 0.5) (0.1 0.9)); }""",
    "bif": """network n { }
variable Sky { type discrete [ 3 ] { a, b, c }; }
variable Wet { type discrete [ 2 ] { y, n }; @ }
probability ( Sky ) { table 0.2, 0.3, 0.5; }
probability ( Wet | Sky ) { (a) 0.9, 0.1; (b) 0.5, 0.5; (c) 0.1, 0.9; }""",
    "xml": """<BIF VERSION="0.3"><NETWORK>
<VARIABLE><NAME>Sky</NAME><OUTCOME>a</OUTCOME><OUTCOME>b</OUTCOME><OUTCOME>c</OUTCOME></VARIABLE>
<VARIABLE><NAME>Wet</NAME><OUTCOME>y</OUTCOME><OUTCOME>n</OUTCOME>@</VARIABLE>
<DEFINITION><FOR>Sky</FOR><TABLE>0.2 0.3 0.5</TABLE></DEFINITION>
<DEFINITION><FOR>Wet</FOR><GIVEN>Sky</GIVEN><TABLE>0.9 0.1 0.5 0.5 0.1 0.9</TABLE></DEFINITION>
</NETWORK></BIF>""",
    "xdsl": """<smile><nodes>
<cpt id="Sky"><state id="a"/><state id="b"/><state id="c"/><probabilities>0.2 0.3 0.5</probabilities></cpt>
<cpt id="Wet"><state id="y"/><state id="n"/><parents>Sky</parents>
<probabilities>0.9 0.1 0.5 0.5 0.1 0.9</probabilities></cpt>
</nodes>@</smile>""",
    "uai": "BAYES\n2\n3 2\n2\n1 0\n2 0 1\n3 0.2 0.3 0.5\n6 0.9 0.1 0.5 0.5 0.1 0.9\n",
}
CASE = '<case name="Monday"><evidence node="Wet" state="y"/></case>'


def saved(suffix, old="@", new=""):
    """The line that loads the model with one change. `@` is where a finding on Wet would go."""
    assert old == "@" or old in FILES[suffix]
    Path(f"m.{suffix}").write_text(FILES[suffix].replace(old, new).replace("@", ""))
    return f"load m.{suffix}"


def notes(session, line):
    return " ".join(run(session, line).notes)


@pytest.mark.parametrize(
    ("suffix", "finding"),
    [
        ("dne", "evidence = y;"),
        ("dne", "Evidence = #0;"),
        ("dne", "value = 1.0;"),
        ("dne", "evidence = y; value = 1;"),
        ("dne", "likelihood = (0.5, 0);"),
        ("dne", 'title = "no semicolon"\nevidence = y;'),
        ("bif", 'property "observed y" ;'),
        ("bif", "property observed = y;"),
        ("xml", "<PROPERTY>observed y</PROPERTY>"),
        ("xml", "<OBS>y</OBS>"),
        ("xdsl", f"<cases>{CASE}</cases>"),
    ],
)
def test_findings_become_standing_evidence(suffix, finding):
    session = started()
    assert "Observed Wet=y" in notes(session, saved(suffix, "@", finding))
    assert values(run(session, "P(Sky)")) == POSTERIOR
    assert values(run(session, "retract", "P(Sky)")) == PRIOR


def test_a_likelihood_finding_is_soft_evidence():
    session = started()
    assert "Wet likelihood <0.8, 0.2>" in notes(session, saved("dne", "@", "likelihood = (0.8, 0.2);"))
    weights = [20 * (72 + 2), 30 * (40 + 10), 50 * (8 + 18)]
    assert values(run(session, "P(Sky)")) == [Fraction(weight, sum(weights)) for weight in weights]


def test_a_negative_finding_is_a_set_of_states():
    line = saved("dne", "parents = ();", "likelihood = (1, 1, 0);")
    assert answer(line, "P(Wet=y)").value == Fraction(18 + 15, 50)


@pytest.mark.parametrize(("name", "text"), [("m.uai.evid", "1 1 0\n"), ("m.evid", "1\n1 1 0\n")])
def test_uai_findings_are_beside_the_file(name, text):
    Path(name).write_text(text)
    session = started()
    assert name in notes(session, saved("uai"))
    assert values(run(session, "P(X0)")) == POSTERIOR


@pytest.mark.parametrize(
    ("text", "said"),
    [("1 1 2", "no state of X1"), ("1 7 0", "X7"), ("2 1 0", "ends too soon"), ("2 1 0 1 1", "rule out all")],
)
def test_bad_uai_findings(text, said):
    Path("m.uai.evid").write_text(text)
    message = refusal(started(), saved("uai"))
    assert "m.uai.evid, line 1" in message
    assert said in message


def test_impossible_findings():
    line = saved("dne", "(0.2, 0.3, 0.5);", "(0, 0.5, 0.5); evidence = a;")
    assert "Sky=a has probability 0" in refusal(started(), line)


@pytest.mark.parametrize(
    ("suffix", "old", "new", "said"),
    [
        ("dne", "@", "evidence = maybe;", "no state of Wet is called maybe"),
        ("dne", "@", "evidnce = y;", "did you mean evidence"),
        ("dne", "@", "evidence = y; evidence = n;", "`evidence` twice"),
        ("dne", "@", "evidence = y; value = 0;", "rule out all"),
        ("dne", "@", "evidence = y\nvisual V { };", "cannot read this"),
        ("dne", "@", "probs = (1, 0, 1, 0, 1, 0);", "`probs` twice"),
        ("dne", "@", "functable = (y, y, n);", "two tables"),
        ("dne", "@", "numstates = 3;", "should have 3 states"),
        ("dne", "@", "node Inner { };", "`node Inner` does not belong in Wet"),
        ("dne", "node Wet", "nod Wet", "line 3: the block `nod Wet`"),
        ("dne", "node Wet", "autoupdate = TRUE\nnode Wet", "cannot read this"),
        ("dne", "probs = (0.2, 0.3, 0.5)", 'equation = "p(Sky) = 1/3"', "only an equation"),
        ("dne", "probs = (0.2, 0.3, 0.5)", "kind = CONSTANT", "the constant Sky as a parent"),
        ("net", "data = (0.2", "dat = (0.2", "line 4: the potential of Sky has an unknown `dat` / did you mean data"),
        ("net", "data = (0.2", "numbers = (0.2", "has `numbers`, but no `data`"),
        ("net", "0.3 0.5);", "0.3 0.5); data = (1 1 1);", "`data` twice"),
        ("net", "(0.2 0.3 0.5);", "(1 1 1); model_data = (Binomial(2, 0.1));", "only an expression"),
        ("net", "(0.9 0.1) (0.5 0.5) (0.1 0.9)", "(0.9 0.5 0.1) (0.1 0.5 0.9)", "a row of Wet needs 2"),
        ("net", "@", 'states = ("n" "y");', "`states` twice"),
        ("net", "@", "data = (1 0);", "does not belong"),
        ("net", "@", 'evidence = "y";', "looks like a finding"),
        ("net", "@", 'node Inner { states = ("x"); }', "holds another block"),
        ("net", "node Wet", "continous node Wet", "expected a node"),
        ("net", "net { }", "data = (1 0);", "line 1: cannot read this"),
        ("bif", "0.1, 0.9;", "0.1, 0.9; table 1 1 1 0 0 0;", "given twice"),
        ("bif", "0.3, 0.5;", "0.3, 0.5; table 1, 0, 0;", "given twice"),
        ("bif", "0.3, 0.5;", "0.3, 0.5; default 1, 0, 0;", "given twice"),
        ("bif", "(c) 0.1, 0.9;", "default 0.1, 0.9; default 1, 0;", "two default rows"),
        ("bif", "(a) 0.9, 0.1;", "default 1, 0; property note\n(a) 0.9, 0.1;", "cannot read this row"),
        ("bif", "@", "type discrete [ 2 ] { n, y };", "line 3"),
        ("bif", "@", "observed y;", "cannot read this in Wet: observed y"),
        ("bif", "@", 'property "obsrved y";', "looks like a finding"),
        ("bif", "@", 'property "observed maybe";', "no state of Wet"),
        ("bif", "n { }", "n { table 1, 0; }", "in the network block"),
        ("bif", "n { }", 'n { property "credal-set epsilon-contaminated 0.1"; }', "credal set"),
        ("bif", "Wet | Sky", "Wet, Sky |", "one variable"),
        ("bif", "0.1, 0.9; }", "0.1, 0.9; } /* more", "never closed"),
        ("xml", "0.2 0.3 0.5</TABLE>", "0.2 0.3</TABLE><TABLE>0.5</TABLE>", "`table` twice"),
        ("xml", "0.2 0.3 0.5</TABLE>", "0.2 0.3 0.5<BR/>1</TABLE>", "only text"),
        ("xml", "GIVEN>", "GIVN>", "did you mean given"),
        ("xml", "@", "<NAME>ter</NAME>", "`name` twice"),
        ("xml", "@", "<TYPE>continuous</TYPE>", "continuous"),
        ("xml", "@", "<EVIDENCE>y</EVIDENCE>", "looks like a finding"),
        ("xml", "<VARIABLE>", '<VARIABLE TYP="decision">', "did you mean type"),
        ("xml", "</NETWORK>", "<GROUP><VARIABLE/></GROUP></NETWORK>", "inside an unknown <group>"),
        ("xml", "</NETWORK>", "</NETWORK><NETWORK/>", "`network` twice"),
        ("xml", "DEFINITION>", "PROBABILITY>", "the order of the table of Wet is unknown"),
        ("xdsl", "parents>", "parent>", "did you mean parents"),
        ("xdsl", "</parents>", "</parents><probabilities/>", "`probabilities` twice"),
        ("xdsl", "</parents>", "</parents><resultingstates>y y n</resultingstates>", "does not belong"),
        ("xdsl", '<cpt id="Wet"', '<cpt id="Wet" evidence="y"', "looks like a finding"),
        ("xdsl", "@", '<submodel><cpt id="Lost"/></submodel>', "inside an unknown <submodel>"),
        ("xdsl", "@", '<dynamic numslices="3"/>', "dynamic"),
        ("xdsl", "@", '<cases><case><evidence node="Wet">0.8 0.2</evidence></case></cases>', "likelihood"),
    ],
)
def test_what_could_change_the_model_is_refused(suffix, old, new, said):
    assert said in refusal(started(), saved(suffix, old, new))


@pytest.mark.parametrize(
    ("suffix", "old", "new", "said"),
    [
        ("net", "@", 'label = "a"; label = "b"; HR_Desc = "evidence"; position = (1 2);', ""),
        ("net", "data = (0.2", 'HR_Note = "no semicolon"\nDATA = (0.2', ""),
        ("net", "@", 'status = "draft";', "`status`"),
        ("net", "(0.2 0.3 0.5)", "(2 3 5)", "Rows of Sky do not sum to 1"),
        ("net", "0.3 0.5);", "0.3 0.5); model_data = (if (1 == 1, 2, 3));", "not the expression"),
        ("dne", "@", "likelihood = (1, 1); belief = (0.38, 0.62); user U { x = 1; };", ""),
        ("dne", "@", 'equation = "p(Wet | Sky) = 0.5";', "not the equation"),
        ("dne", "node Wet", "node Rate { kind = CONSTANT; value = 3; }; node Wet", "Rate"),
        ("dne", "0.9)); @", "0.9)) // ;\nvisual V { center = (1, 2); };", ""),
        ("bif", "@", 'property "Evidence from the lab"; property position = (1, 2);', ""),
        ("xml", "@", "<COLOUR>red</COLOUR>", "`colour`"),
        ("xml", "@", "<!- OUTCOME are for other programs->", ""),
        ("xdsl", "@", '<extensions><genie><submodel id="S"><node id="Wet"/></submodel></genie></extensions>', ""),
        ("xdsl", "@", f"<cases>{CASE}{CASE.replace('Monday', 'Friday')}</cases>", "Monday and Friday"),
    ],
)
def test_what_is_harmless_loads(suffix, old, new, said):
    session = started()
    _, *remarks = run(session, saved(suffix, old, new)).notes
    assert said in remarks[0] if said else not remarks
    assert values(run(session, "P(Sky)")) == PRIOR
    assert values(run(session, "P(Sky | Wet=y)")) == POSTERIOR


def test_a_potential_with_no_data_is_named():
    session = started()
    assert "no data for Sky" in notes(session, saved("net", "data = (0.2 0.3 0.5);", ""))
    assert run(session, "P(Sky=a)").value == Fraction(1, 3)


def chance(a, b, c):
    """P(D=first | A, B, C), for parents of 2, 3 and 4 states. Its digits spell the row."""
    return Fraction(100 * (a + 1) + 10 * (b + 1) + c + 1, 1000)


ROWS = list(product(range(2), range(3), range(4)))
SIZES = {"A": 2, "B": 3, "C": 4}
UNIFORM = {"A": "0.5 0.5", "B": "0.333333 0.333333 0.333333", "C": "0.25 0.25 0.25 0.25"}


def numerals(rows):
    return " ".join(f"{float(chance(*row))} {float(1 - chance(*row))}" for row in rows)


LAST_FASTEST = numerals(ROWS)
FIRST_FASTEST = numerals(sorted(ROWS, key=lambda row: row[::-1]))


def assert_three_parents(session, query):
    assert [run(session, query.format(*row)).value for row in ROWS] == [chance(*row) for row in ROWS]


def xdsl(application, table):
    def node(name, size, rest):
        states = "".join(f'<state id="s{state}"/>' for state in range(size))
        return f'<cpt id="{name}">{states}{rest}</cpt>'

    nodes = [node(name, size, f"<probabilities>{UNIFORM[name]}</probabilities>") for name, size in SIZES.items()]
    nodes.append(node("D", 2, f"<parents>A B C</parents><probabilities>{table}</probabilities>"))
    extensions = f'<extensions><genie app="{application}"/></extensions>'
    Path("m.xdsl").write_text(f"<smile><nodes>{''.join(nodes)}</nodes>{extensions}</smile>")
    return "load m.xdsl"


def uai(comment, table):
    scopes = "".join(f"{scope}{comment}\n" for scope in ("1 0", "1 1", "1 2", "4 0 1 2 3"))
    priors = "".join(f"{size} {UNIFORM[name]}\n" for name, size in SIZES.items())
    Path("m.uai").write_text(f"BAYES\n4\n2 3 4 2\n4\n{scopes}{priors}48 {table}\n")
    return "load m.uai"


@pytest.mark.parametrize("application", ["aGrUM 3.3.1", "aGrUM 1.17.2", "GeNIe 4.0"])
def test_the_order_of_parents_in_xdsl(application):
    session, is_agrum = started(), "aGrUM" in application
    assert ("pyAgrum" in notes(session, xdsl(application, FIRST_FASTEST if is_agrum else LAST_FASTEST))) == is_agrum
    assert_three_parents(session, "P(D=s0 | A=s{}, B=s{}, C=s{})")


@pytest.mark.parametrize(("comment", "table"), [("   # name", FIRST_FASTEST), ("", LAST_FASTEST)])
def test_the_order_of_parents_in_uai(comment, table):
    session = started()
    assert ("pyAgrum" in notes(session, uai(comment, table))) == bool(comment)
    assert_three_parents(session, "P(X3=0 | X0={}, X1={}, X2={})")


def test_an_unknown_order_is_refused():
    assert "unknown: pyAgrum" in refusal(started(), xdsl("aGrUM 3.10.0", FIRST_FASTEST))
    assert "unknown: pyAgrum" in refusal(started(), uai(" # name", FIRST_FASTEST))


@pytest.mark.parametrize("layout", ["table", "entries"])
def test_xmlbif_0_2(layout):
    def listing(states):
        return "".join(f"<VALUE>s{state}</VALUE>" for state in states)

    parts = [
        f"<VARIABLE><NAME>{name}</NAME><TYPE>discrete</TYPE>{listing(range(size))}</VARIABLE>"
        for name, size in {**SIZES, "D": 2}.items()
    ]
    parts += [f"<PROBABILITY><FOR>{name}</FOR><TABLE>{row}</TABLE></PROBABILITY>" for name, row in UNIFORM.items()]
    if layout == "table":
        cells = LAST_FASTEST.split()
        body = f"<TABLE>{' '.join(cells[::2] + cells[1::2])}</TABLE>"
    else:
        body = f"<DEFAULT><TABLE>{numerals(ROWS[:1])}</TABLE></DEFAULT>"
        body += "".join(f"<ENTRY>{listing(row)}<TABLE>{numerals([row])}</TABLE></ENTRY>" for row in ROWS[:0:-1])
    parts.append(f"<PROBABILITY><FOR>D</FOR><GIVEN>A</GIVEN><GIVEN>B</GIVEN><GIVEN>C</GIVEN>{body}</PROBABILITY>")
    Path("m.xml").write_text(f'<?XML VERSION="1.0"?>\n<BIF><NETWORK>{"".join(parts)}</NETWORK></BIF>')
    assert_three_parents(started("load m.xml"), "P(D=s0 | A=s{}, B=s{}, C=s{})")


AWKWARD = ["a b", "a_b", " a  b ", "table", "Node", "1e5", "0", 'say "50%20"; {x}', "雨", "雪", "observed y"]


@pytest.mark.parametrize("suffix", ["bif", "net", "xdsl", "xml"])
def test_awkward_labels_come_back_whole(suffix):
    names = list(map(quoted, AWKWARD))
    row = ", ".join(["0.5", "0.25", "0.25"] + ["0"] * 8)
    session = started(f"var {', '.join(names)} in {{{', '.join(names)}}}", *(f"P({name}) = <{row}>" for name in names))
    run(session, f"write m.{suffix}")
    copy = started(f"load m.{suffix}").state
    assert copy.network.variables == session.state.network.variables
    assert not copy.evidence


def test_files_are_written_as_other_programs_need_them():
    started('var "on time" in {"1e5", 2}', 'P("on time") = <0.5, 0.5>', "write m.bif", "write m.xdsl")
    assert '"' not in re.sub(r"property .*", "", Path("m.bif").read_text())
    assert "{ x1e5, 2 }" in Path("m.bif").read_text()
    assert re.search(r'<extensions>.*<node id="on_time">\s*<name>on time<', Path("m.xdsl").read_text(), re.DOTALL)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("bif", 'variable "a%20 b" { type discrete [2] { "x y", z }; } probability ("a%20 b") { table 0.2, 0.8; }'),
        ("net", 'node a { states = ("x y" "z"); probtui_name = "a%20 b"; } potential (a) { data = (0.2 0.8); }'),
    ],
)
def test_quoted_labels_are_read_as_they_stand(suffix, text):
    Path(f"m.{suffix}").write_text(text)
    assert answer(f"load m.{suffix}", 'P("a%20 b"="x y")').value == Fraction(1, 5)
