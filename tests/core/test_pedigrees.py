from pathlib import Path

import pytest
from support import refusal, started

from probtui.core.formats.pedigree import read_family

TRIO = [("1", None, None, True), ("2", None, None, False), ("3", "2", "1", None)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("f.ped", "F 1 0 0 1 2\nF 2 0 0 2 1 1 2 1 2 1 1\nF 3 1 2 1 0 1 2 1 2 2 2\n"),
        ("f.ped", "F\t1\t0\t0\t1\t2\tA A\nF\t2\t0\t0\t2\t1\tA C\nF\t3\t1\t2\t1\t0\t0 0\n"),
        ("f.ped", "F 1 0 0 1 2 1/2\nF 2 0 0 2 1 1/1\nF 3 1 2 1 x 2/1\n"),
        ("f.ped", "The pedigree of our family\nF 1 0 0 1 2\nF 2 0 0 2 1\nF 3 1 2 1 0\n"),
        ("classes.pre", "F 1 0 0 1 2 1 1 2\nF 2 0 0 2 1 2 1 1\nF 3 1 2 1 0 1 0 0\n"),
        ("makeped.ped", "1 1 0 0 3 0 0 1 1 2 1 2\n1 2 0 0 3 0 0 2 0 1 1 1\n1 3 1 2 0 0 0 1 0 0 1 2\n"),
        ("f.ppd", "1 1 0 0 3 0 0 1 1 2 Ped: 1 Per: 1\n1 2 0 0 3 0 0 2 0 1 Ped: 1 Per: 2\n1 3 1 2 0 0 0 1 0 0 Ped: 1\n"),
        ("f.fam", "F 1 0 0 1 2 1\nF 2 0 0 2 1 2\nF 3 1 2 1 -9 1\n"),
        ("f.psam", "#IID\tPAT\tMAT\tSEX\tPHENO1\n1\t0\t0\t1\t2\n2\tNA\tNA\t2\t1\n3\t1\t2\t1\tNA\n"),
        ("f.ped", "ped id mom dad sex twin affected\nF 1 0 0 1 1 2\nF 2 0 0 2 1 1\nF 3 2 1 1 2 0\n"),
        ("f.csv", "name,id,mother,father,trait,Trait\nAl,1,,,1,1\nBea,2,,,0,0\nCy,3,2,1,,\n"),
        ("f.csv", "name,mother,father,trait\n1,,,1\n2,,,0\n3,2,1,\nTotal,,,1\n"),
    ],
)
def test_layouts_of_one_family(name, text):
    Path(name).write_text(text)
    assert read_family(Path(name)).people == TRIO


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("f.ped", "F 1 0 0 1 1 2\nF 2 0 0 2 2 2\nF 3 1 2 1 0 0\n", "may be an allele"),
        ("f.ped", "F 1 0 0 1 A C G G\nF 2 0 0 2 A A G T\n", "no affection column"),
        ("f.ped", "1 1 0 0 3 0 0 1 1 2 1\n1 2 0 0 3 0 0 2 0 1 1\n1 3 1 2 0 0 0 1 0 1 2\n", "may be an allele"),
        ("f.ped", "1 1 0 0 3 0 0 1 2 2\n1 2 0 0 3 0 0 2 0 1\n1 3 1 2 0 0 0 1 0 0\n", "loop"),
        ("f.fam", "F 1 0 0 1 1\nF 2 0 0 2 0\n", "only 0 and 1"),
        ("f.ped", "FID IID PAT MAT SEX A1 A2\nF 1 0 0 1 1 2\n", "names no phenotype"),
        ("f.csv", "name,mother,father,trait,trait\nAl,,,1,0\n", "columns 4 and 5"),
        ("f.csv", "name,mother,father,affected,phenotype\nAl,,,1,0\n", "columns 4 and 5"),
    ],
)
def test_what_could_be_misread_is_refused(name, text, said):
    Path(name).write_text(text)
    assert said in refusal(started(), f"heredity {name}")


def test_what_goes_unused_is_named():
    Path("f.csv").write_text("name,age,mother,father,trait\nAl,30,,,1\n")
    assert read_family(Path("f.csv")).notes == ["Not used: age."]
    Path("f.ped").write_text("F 1 0 0 1\n")
    assert "no trait" in read_family(Path("f.ped")).notes[0]
