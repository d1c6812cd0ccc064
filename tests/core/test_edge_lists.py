from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from support import answer, refusal, started


def solved(links, damping=0.85):
    """Ranks by a dense solve. `links` is like `a>b a>c*3 b=c d`: = goes both ways, and d has no link."""
    arcs, pages = [], set()
    for link in links.split():
        ends, _, weight = link.partition("*")
        names = ends.replace("=", ">").split(">")
        pages.update(names)
        if len(names) == 2:
            arcs.append((*names, float(weight or 1)))
        if "=" in ends:
            arcs.append((*names[::-1], float(weight or 1)))
    pages = sorted(pages)
    matrix = np.zeros((len(pages), len(pages)))
    for source, target, weight in arcs:
        matrix[pages.index(source), pages.index(target)] += weight
    matrix[matrix.sum(axis=1) == 0] = 1
    matrix /= matrix.sum(axis=1, keepdims=True)
    jumps = np.full(len(pages), (1 - damping) / len(pages))
    return pytest.approx(dict(zip(pages, np.linalg.solve(np.identity(len(pages)) - damping * matrix.T, jumps))))


def ranks(result):
    return {page: float(value) for (page,), value in result.rows}


WEB, NUMBERED, TIES = "a>b a>c b>c", "1>2 1>3 2>3", "a=b a=c c=d"
WEIGHTED = "a>b*3 a>c b>c*2"
VERTICES = '*Vertices 4\n1 "a"\n2 "b" 0.1 0.2\n3 c\n4 "d"\n'

READ = [
    # Directions
    ("Source,Target,Type\na,b,Undirected\na,c,Directed\n", "", "a=b a>c", "1 undirected link"),
    ("Source,Target,Type,Id,Label,Weight\na,b,undirected,0,,2.0\na,c,UNDIRECTED,1,,1.0\n", "", "a=b*2 a=c", "Id"),
    ("from,to,directed\na,b,FALSE\na,c,TRUE\n", "", "a=b a>c", "both ways"),
    ("a b\na c\nc d\n", "undirected", TIES, "both ways"),
    ("a b\nb a\na c\nc d\n", "damping=0.85 Undirected top=9", TIES, "counted once"),
    ("a a\na b\n", "undirected repeats=count", "a>a a=b", ""),
    ("a -- b\na -- c\nc -> d\n", "", "a=b a=c c>d", ""),
    ("# Undirected graph: ties.txt\n# FromNodeId\tToNodeId\na\tb\na\tc\nc\td\n", "", TIES, "undirected"),
    ("% sym unweighted\n% 3 4 4\na b\na c\nc d\n", "", TIES, "undirected"),
    ("% asym unweighted\na b\na c\nb c\n", "", WEB, ""),
    ("# Directed, made from an undirected graph\na b\na c\nb c\n", "", WEB, ""),
    ("# undirected\na b\na c\nb c\n", "directed", WEB, "one way"),
    # Weights and other columns
    ("from,to,year\na,b,1999\na,c,2020\nb,c,2001\n", "", WEB, "Not used: year"),
    ("from,to,link strength\na,b,3\na,c,1\nb,c,2\n", "weight=link strength", WEIGHTED, "from link strength"),
    ("p,q,times\na,b,3\na,c,1\nb,c,2\n", "", WEB, "Not used: times"),
    ("from,to,weight\na,b,3\na,c,1\nb,c,2\n", "weight=none", WEB, "Not used: weight"),
    ("a b 3\na c 1\nb c 2\n", "", WEIGHTED, "weights from column 3"),
    ("a b 1,5\na c 0,5\nb c 2,0\n", "", WEIGHTED, ""),
    ("a b 3 1100000000\na c 1 1200000000\nb c 2 1300000000\n", "", WEIGHTED, "Not used: column 4"),
    ("a b 1999\na c 2020\nb c 2001\n", "weight=none", WEB, "Not used: column 3"),
    ("a b 1999\na c 2020\nb c 2001\n", "weight=3", "a>b*1999 a>c*2020 b>c", ""),
    ("a b {'weight': 3, 'kind': 'x'}\na c {'weight': 1}\nb c {'weight': 2}\n", "", WEIGHTED, "kind"),
    ("a b {}\na c {}\nb c {}\n", "", WEB, ""),
    ("a b\na b\na c\n", "", "a>b a>c", "counted once"),
    ("a b\na b\na c\n", "repeats=count", "a>b*2 a>c", "added up"),
    ("id,target,source\n1,b,a\n2,c,a\n3,c,b\n", "", WEB, "Not used: id"),
    ("id,p,q\n1,1,2\n2,1,3\n3,2,3\n", "", NUMBERED, "Not used: id"),
    ("1,a,b\n2,a,c\n3,b,c\n", "", WEB, "Not used: column 1"),
    ("cited paper,citing paper\n2,1\n3,1\n3,2\n", "", NUMBERED, "from citing paper"),
    ("start,end,from,to\n5,6,a,b\n7,8,a,c\n8,9,b,c\n", "", WEB, "start and end"),
    ("day,p,q\nmon,b,a\ntue,c,a\nwed,c,b\n", "source=q target=p header=yes", WEB, ""),
    ("3,b,a\n1,c,a\n2,c,b\n", "header=[weight, to, from]", WEIGHTED, ""),
    ("# weight target source\n3 b a\n1 c a\n2 c b\n", "", WEIGHTED, ""),
    ("#,source,target\n1,a,b\n2,a,c\n3,b,c\n", "", WEB, ""),
    # Headers and titles
    ("Absender;Empfänger\n1;2\n1;3\n2;3\n", "", NUMBERED, ""),
    ("V1,V2\na,b\na,c\nb,c\n", "", WEB, ""),
    ("here,there\na.html,b.html\n", "", "a.html>b.html", ""),
    ("follower,followed\nann,bo\nbo,cy\n", "", "ann>bo bo>cy", ""),
    ("who,whom\nann,bo\nbo,cy\n", "header=yes", "ann>bo bo>cy", ""),
    ("di,ed\nann,bo\nbo,cy\n", "header=no", "di>ed ann>bo bo>cy", ""),
    ("start end\nstart mid\nmid go\ngo end\n", "", "start>end start>mid mid>go go>end", ""),
    ("page1 page2\npage3 page4\npage4 page1\n", "", "page1>page2 page3>page4 page4>page1", ""),
    ("home about\n1 2\n2 home\n", "", "home>about 1>2 2>home", ""),
    ("a b\nc d\nd e\n", "", "a>b c>d d>e", ""),
    ("source,target\na,b\na,c\nsource,target\nb,c\n", "", WEB, ""),
    ("My small web\n\n1 2\n1 3\n2 3\n", "", NUMBERED, "title"),
    ("Links,\nsource,target\na,b\na,c\nb,c\n", "", WEB, "title"),
    ("z\na b\nb c\n", "", "z a>b b>c", ""),
    ("source,target\na,b\nc,NA\n", "", "a>b c", "NA"),
    ("source,target,weight\na,b,3\na,c,1\nb,c,2\nTotal,,6\n", "", WEIGHTED, "totals"),
    ("ann bo\nBO ann\nbo cy\n", "", "ann=bo bo>cy", "BO as bo"),
    ("ann bo\nBO ann\n", "case=keep", "ann>bo BO>ann", ""),
    ("a A\nA x1\nX1 a\n", "", "a>A A>x1 X1>a", ""),
    ("| source | target |\n|---|---|\n| a | b |\n", "", "a>b", ""),
    ("who,whom,when\nann,bo,2020-01-01\nbo,cy,2020-01-02\n", "", "ann>bo bo>cy", "Not used: when"),
    ("user,film,rating\n1,10,5\n2,10,3\n2,11,4\n", "", "1>10 2>10 2>11", "Not used: rating"),
    ("1 2 3\n2 3 1\n3 1 1\n1 3 4\n", "", "1>2*3 2>3 3>1 1>3*4", ""),
    ("start end 5\na b 1\n", "", "start>end a>b", ""),
    # Hashtags and comments
    ("news,blog,9\n#ai,#ml,6\n#ml,#ai,9\n", "", "news>blog #ai=#ml", ""),
    ("a,b # the first\na,c\nb,c\n", "", WEB, ""),
    ("#ai #ml\n#ml news\n# a remark\nnews #ai\n", "", "#ai>#ml #ml>news news>#ai", ""),
    ("tag,post\n#ai,1\n#ml,1\n#ml,2\n", "", "#ai>1 #ml>1 #ml>2", ""),
    ("source,target\n#ai,news\nnews,blog\n", "", "#ai>news news>blog", ""),
    ("#my graph\n#made by hand today\n1 2 # the first\n1 3\n#3 1\n2 3\n#the end\n", "", NUMBERED, "comment mark"),
    ("#source,target\n%remark\na,b\n// more\na,c\nb,c\n", "", WEB, ""),
    # Pajek
    (f"% mine\n*Network x\n{VERTICES}*Arcs\n1 2 3\n*EDGES\n1 3 c Red\n", "", "a>b*3 a=c d", "Pajek"),
    (f"{VERTICES}*Arcs\n1 2 3\n1 3 1\n", "weight=none", "a>b a>c d", ""),
    (f"{VERTICES}*Arcslist\n1 2 3\n*Edgeslist\n4 1 2\n", "", "a>b a>c d=a d=b", ""),
    (f"{VERTICES}*Matrix\n0 3 1 0\n0 0 2 0\n0 0 0 0\n0 0 0 0\n", "", f"{WEIGHTED} d", ""),
    ("*Vertices 3 1\n*Matrix\n1 2\n", "", "1=2 1=3*2", ""),
    ("*Vertices 2\n*Arcs\n1 2\n*Partition p\n*Vertices 2\n1\n1\n", "", "1>2", "*Partition"),
]

REFUSED = [
    ("a b 1999\na c 2020\nb c 2001\n", "", "years"),
    ("a b 1100000000\na c 1300000000\n", "", "timestamps"),
    ("a b 583920\nb c 102938\nc a 774411\n", "", "ids"),
    ("2020 1 2\n2020 2 3\n2021 3 1\n2021 1 3\n", "", "first column"),
    ("head,relation,tail\na,likes,b\n", "", "source=head"),
    ("0 1 1 0\n0 0 2 0\n1 0 5 0\n0 3 1 0\n", "", "matrix"),
    ("1 2 3 4\n2 1 3 4\n3 1 2 4\n4 1 2 3\n", "", "adjacency list"),
    ("1 A\n2 B\n#\n1 2\n", "", "Trivial Graph"),
    ("from,to\na,b\n", "header=[to, from]", "header of its own"),
    ("a b 101\na c 102\nb c 103\n", "", "ids"),
    ("a b 2020-01-01\na c 2020-01-02\n", "", "weight=none"),
    ("a b 3 5\na c 1 2\nb c 2 2\n", "", "weight=4"),
    ("1,10,20\n2,20,30\n3,30,10\n4,10,30\n", "", "may be an id"),
    ("from;to;weight\na;b;1,200\na;c;7\n", "", "1200 or 1.200"),
    ("from,to,weight,Weight\na,b,1,2\n", "", "two columns"),
    ("from,to\na,b,3\nb,c,1\n", "", "more cells"),
    ("from,to\na,b\n", "weight=size", "no column is called size"),
    ("from,to,weight\na,b,1\n", "repeats=once", "add up"),
    ("from,to,type\na,b,Undirected\na,c,Sideways\n", "", "line 3"),
    ("day,p,q\nmon,b,a\ntue,c,a\nwed,c,b\n", "header=yes", "source=COLUMN"),
    ("who,whom\nann,bo\nbo,cy\n", "", "header=yes"),
    ("Links\nann,bo\nbo,cy\n", "", "title or a page"),
    ('a,b\n"b,c\nc,a\n', "", "quote"),
    ("a,b\nb,c\nc a\nc,b\n", "", "line 3"),
    (",a,b,c\na,0,1,1\nb,0,0,1\nc,1,0,0\n", "", "matrix"),
    ("page,a,b,c\na,,1,1\nb,,,1\nc,1,,\n", "", "matrix"),
    (",1,2,3\n1,0,1,1\n2,0,0,1\n3,1,0,0\n", "", "matrix"),
    ("a b c\na 0 1 1\nb 0 0 1\nc 1 0 0\n", "", "matrix"),
    ("a,b,c\n0,1,1\n0,0,1\n1,0,0\n", "", "matrix"),
    ("a,0,1,1\nb,0,0,1\nc,1,0,0\n", "", "matrix"),
    ("0 1 1\n0 0 1\n1 0 0\n", "", "matrix"),
    ("0 2 5\n3 0 1\n4 7 0\n", "", "matrix"),
    ("0.5 0.5\n0.2 0.8\n", "", "matrix"),
    ("a b c\nb c\nc a\n", "", "adjacency list"),
    ("1 2 3\n2 3\n3 1\n", "", "adjacency list"),
    ("1 2\n2 1 3\n3 1 2 4\n4 1 2 3\n", "", "adjacency list"),
    ("a: b, c\nb: c\nc:\n", "", "adjacency list"),
    ('page,links\na,"b, c"\nb,c\nc,a\n', "", "adjacency list"),
    ("a -> b, c\nb -> c, a\nc -> a, b\n", "", "adjacency list"),
    ("graph [\n  node [ id 1 ]\n]\n", "", "GML"),
    ('Creator "x"\ngraph\n[\n  node [ id 1 ]\n]\n', "", "GML"),
    ('<?xml version="1.0"?>\n<graphml>\n</graphml>\n', "", "GraphML"),
    ("digraph G {\na -> b;\n}\n", "", "DOT"),
    ("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n", "", "Matrix Market"),
    ("c roads\np sp 2 1\na 1 2 5\n", "", "DIMACS"),
    ('{"a": ["b"], "b": []}\n', "", "JSON"),
    ("[\n[1, 2],\n[2, 3]\n]\n", "", "JSON"),
    ("(1, 2)\n(2, 3)\n", "", "Python"),
    ("4 3\n1 2\n2 3\n3 4\n", "", "sizes"),
    ("3\n2\n0 1\n1 2\n", "", "sizes"),
    ("3 3 2\n1 2\n2 3\n", "", "sizes"),
    ("*Vertices 2\n*Arcs\n1 3\n", "", "line 3: there is no vertex 3"),
    ("*Vertices 2\n*Matrix\n0 1 1\n", "", "2 × 2"),
    ("*Vertices 99999999999\n", "", "limit"),
    ("*Vertices 2\n*Arcs\n1 2\n", "weight=size", "Pajek"),
]


@pytest.mark.parametrize(("text", "options", "links", "said"), READ)
def test_what_is_read(text, options, links, said):
    Path("e.txt").write_text(text, encoding="utf-8")
    result = answer(f"pagerank e.txt {options}")
    assert ranks(result) == solved(links)
    assert said in " ".join(result.notes)


@pytest.mark.parametrize(("text", "options", "said"), REFUSED)
def test_what_is_refused(text, options, said):
    Path("e.txt").write_text(text, encoding="utf-8")
    assert said in refusal(started(), f"pagerank e.txt {options}")


@pytest.mark.parametrize("top", ["", "# Undirected graph\n", "Mine, all mine, today\nleft right\n"])
def test_a_long_list_follows_the_same_rules(top):
    pairs = [(page, page // 2) for page in range(1, 300)]
    Path("e.txt").write_text(top + "".join(f"{a} {b}\n" for a, b in pairs))
    sign = "=" if "Undirected" in top else ">"
    assert ranks(answer("pagerank e.txt")) == solved(" ".join(f"{a}{sign}{b}" for a, b in pairs))


def test_a_long_list_with_a_line_of_sizes():
    Path("e.txt").write_text("300 299\n" + "".join(f"{page} {page // 2}\n" for page in range(1, 300)))
    assert "sizes" in refusal(started(), "pagerank e.txt")


def test_the_corpus_last_ranked_keeps_what_was_chosen():
    assert answer("pagerank corpus0 damping=0.5", "pagerank rounds=1")["2.html"] == Fraction(7, 16)
    Path("e.txt").write_text("a b\na c\nc d\n")
    first = "pagerank e.txt undirected damping=0.5 rounds=1"
    assert ranks(answer(first, "pagerank")) == solved(TIES, 0.5)
    assert ranks(answer(first, "pagerank damping=0")) == solved(TIES, 0)
    assert ranks(answer(first, "pagerank e.txt")) == solved("a>b a>c c>d")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("pagerank undirected", "names none"),
        ("pagerank using sampling undirected", "names none"),
        ("pagerank weight=none", "names none"),
        ("pagerank corpus0 directed undirected", "twice"),
        ("pagerank corpus0 damping=0.5 using iteration damping=0.6", "twice"),
        ("pagerank corpus0 repeats=often", "count or once"),
        ("pagerank corpus0 n=5", "sampling"),
    ],
)
def test_an_option_applies_or_is_refused(line, said):
    assert said in refusal(started("pagerank corpus0"), line)


@pytest.mark.parametrize("options", ["n=1", "n=2", "n=60 damping=0.999999", "n=60 damping=1"])
def test_sampling_never_claims_to_be_exact(options):
    Path("e.txt").write_text("a b\nb a\n")
    note = answer(f"pagerank e.txt using sampling seed=1 {options}").notes[0]
    assert "unknown" in note or float(note.rpartition("≤")[2].rstrip(".")) > 0.01
