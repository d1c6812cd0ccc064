"""`observe X[0..] from FILE`: a file is understood whole, or refused."""

from pathlib import Path

import pytest
from support import refusal, run, started


def observed(text, options=""):
    """The series as `filter` echoes it, and what `observe` said."""
    Path("u.csv").write_text(text)
    session = started("load weather")
    notes = run(session, f"observe Umbrella[0..] from u.csv {options}").notes
    series = run(session, "filter Weather").query.partition("= [")[2]
    return series.removesuffix("]").replace(",", ""), " ".join(notes)


def timed(name, times):
    return f"{name},Umbrella\n" + "".join(f"{time},{state}\n" for time, state in zip(times, ("yes", "no", "no")))


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("day", ["1", "2", "4"]),
        ("t", ["0.5", "1.0", "2.0"]),
        ("Day number", ["Day 7", "Day 8", "Day 10"]),
        ("date", ["2024-02-28", "2024-02-29", "2024-03-02"]),
        ("date", ["20240228", "20240229", "20240302"]),
        ("Datum", ["30.01.2024", "31.01.2024", "02.02.2024"]),
        ("date", ["1/30/24", "1/31/24", "2/2/24"]),
        ("date", ["01/02/2024", "02/02/2024", "04/02/2024"]),
        ("date", ["30 Jan 2024", "31 Jan 2024", "2 Feb 2024"]),
        ("week", ["2024-01-01", "2024-01-08", "2024-01-22"]),
        ("month", ["2024-01-31", "2024-02-29", "2024-04-30"]),
        ("month", ["Nov 2023", "Dec 2023", "Feb 2024"]),
        ("time", ["9:30", "10:00", "11:00"]),
        ("", ["2024-01-01T23:00Z", "2024-01-02T01:00+01:00", "2024-01-02T02:00Z"]),
        ("year,month,day", ["2023,12,30", "2023,12,31", "2024,1,2"]),
        ("date,time", ["2024-01-01,22:00", "2024-01-01,23:00", "2024-01-02,01:00"]),
    ],
)
def test_a_column_of_times_places_the_rows_in_either_order(name, times):
    header, *rows = timed(name, times).splitlines(keepends=True)
    series, said = observed("".join([header, *rows]))
    assert (series, "1 time with no row" in said) == ("yes no ? no", True)
    series, said = observed("".join([header, *reversed(rows)]))
    assert (series, "put in order" in said) == ("yes no ? no", True)


@pytest.mark.parametrize(
    ("text", "options", "series", "said"),
    [
        ("yes\n\nno\nno\n\n", "", "yes ? no no", "1 blank row (from line 2)"),
        ("Umbrella,Wind\nyes,low\n,\nno,high\n", "", "yes ? no", "the column Wind"),
        ("Umbrella\n\nyes\n\nno\n", "", "yes no", "as spacing"),
        ("```\nday,Umbrella\n1E+00,yes\n２,no\n```\n", "", "yes no", "from day"),
        ('""\nyes\nno\n', "", "? yes no", ""),
        ("day,Umbrella\n1,yes\n\n2,no\n", "", "yes no", "1 is the first"),
        ("Seen in May\nday,Umbrella\nSun,yes\nMon,NA\nTue,no\n", "", "yes ? no", "1 line above line 2"),
        ("Umbrella,count\nyes,2\nno,0\nno,1\n", "", "yes yes no", "as its count says"),
        ("Umbrella,count\nyes,2\nno,1\n", "count=none", "yes no", "Not used: the column count"),
        ("Umbrella,run\nyes,2\nno,1\n", "count=run", "yes yes no", "as its run says"),
        ("day,Umbrella,n\n4,no,1\n1,yes,2\n", "", "yes yes ? no", "put in order"),
        (timed("Tag", [3, 2, 1]), "", "yes no no", "Not used: the column Tag"),
        (timed("Tag", [3, 2, 1]), "time=Tag", "no no yes", "from Tag"),
        (timed("day", [3, 2, 1]), "time=none", "yes no no", "Not used: the column day"),
        (timed("date", ["01/02/2024", "02/02/2024", "01/03/2024"]), "dates=mdy", "yes no ?", "a day"),
    ],
)
def test_what_is_made_of_a_file_is_said(text, options, series, said):
    found, notes = observed(text, options)
    assert found.startswith(series) if "dates" in options else found == series
    assert said in notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (timed("day", [1, 2, 2]), "line 4: day 2 has a row already"),
        (timed("day", [1, "", 3]), "line 3: in day, this row has no time"),
        (timed("day", [30, 31, 1]), "start again"),
        (timed("day", [1, "soon", 3]), "soon is not a number"),
        (timed("day", ["Mon", "Tue", "Fri"]), "Fri does not follow Tue"),
        (timed("t", [1, 2, 10**9]), "time=none"),
        (timed("time", ["9:00", "9:10", "9:25"]), "not evenly spaced"),
        (timed("date", ["01/02/2024", "02/02/2024", "01/03/2024"]), "dates=dmy"),
        (timed("day,hour", ["1,3", "2,2", "3,1"]), "they disagree"),
        (timed("", [0, 2, 5]), "times or mere labels"),
        (timed("n", [1, 2, 3]), "count the rows, or number them"),
        (timed("count", [1, 2.5, 3]), "line 3: the count in count is 2.5"),
        (timed("day,count", ["1,5", "2,1", "3,1"]), "within the count"),
        (timed("umbrella", ["no", "no", "no"]), "2 columns are called Umbrella"),
        (timed("day", [1, 2, 3]) + "4,no,yes\n", "line 5: this row has 3 cells"),
        ("yes\nno,yes\n", "several columns"),
        ("yes\n\nno\n\nyes\n", "every other line is blank"),
        ("Umbrella\nyes\n\nmaybe\n", "line 4"),
    ],
)
def test_a_file_that_is_not_clear_is_refused(text, cause):
    Path("u.csv").write_text(text)
    assert cause in refusal(started("load weather"), "observe Umbrella[0..] from u.csv")
