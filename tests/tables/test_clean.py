"""A rectangular file with a header is read whole, whatever its names and values are."""

import csv
import io
import random

import numpy as np
import pytest

from workers.tables.read import ReadOptions, read_table

NAMES = ["dose", "Temp (C)", "sample name", "x", "t", "m", "min", "Total", "% yield", "# of runs"]
NAMES += ["pH 7.4", "Time:", "2theta", "[NaCl]", "load, kg", "PM2.5", "dose=low"]
CELLS = {
    "numbers": ["-20.68", "0.25", "1e-3", "131"],
    "labels": ["red", "dark blue", "Smith, J.", "Minor", "end cap", "#3 pin", "a;b", "lot 2 of 30"],
    "quoted": ['5" nail', "two\nlines", "looks good to me"],
    "counts": ["1", "2", "3+", "many"],
    "readings": ["0.52", "1.7", "12.4", "ND", "<0.01"],
    "dates": ["2020-03-13", "2020-03-27"],
    "flags": ["TRUE", "FALSE"],
}


def read(text):
    return read_table(text.encode(), "", ReadOptions(), 2**24).table


@pytest.mark.parametrize("seed", range(60))
def test_random_tables_keep_their_names_and_rows(seed):
    rng = random.Random(seed)
    kinds = rng.choices(list(CELLS), k=rng.randint(1, 5))
    names, missing = rng.sample(NAMES, len(kinds)), rng.choice(["", "NA"])
    gaps = rng.choice([0, 0.3]) if len(kinds) > 1 else 0
    rows = [
        [missing if rng.random() < gaps else rng.choice(CELLS[kind]) for kind in kinds]
        for _ in range(rng.choice([6, 15, 40]))
    ]
    rows, text = [row for row in rows if any(row)], io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=rng.choice(",;\t"), quoting=quoting).writerows([names, *rows])
    table = read(text.getvalue())
    assert list(table) == names
    for name, kind, cells in zip(names, kinds, zip(*rows, strict=True), strict=True):
        assert len(table[name]) == len(cells)
        if kind == "numbers":
            expected = [np.nan if cell == missing else float(cell) for cell in cells]
            np.testing.assert_array_equal(table[name], expected)
        elif kind in ("labels", "quoted"):
            assert [x for x in table[name] if x in CELLS[kind]] == [
                cell for cell in cells if cell != missing
            ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",0\n0,1.5\n1,2.5\n", ["c1", "0"]),
        (",0,1\n0,1.5,7\n1,2.5,3\n", ["c1", "0", "1"]),
        ("k,x\n210,1.5\n220,2.5\ncontrol,5\n", ["k", "x"]),
        ("k,x\n1,2\n3,4\nCounty,7\n", ["k", "x"]),
        ("q1,q2\n1,2\n3,4\nn/a,refused\n", ["q1", "q2"]),
        ("Time:,y\nNA,NA\n1,2\n", ["Time:", "y"]),
        ("*a*,*b*\n1,2\n", ["*a*", "*b*"]),
        ("k,n\na,many\nb,many\n,1\n,2\n,3\n", ["k", "n"]),
        ("pH 7.4\nS1\nS2\nS3\n", ["pH 7.4"]),
    ],
)
def test_odd_first_and_last_rows(text, names):
    table = read(text)
    assert (list(table), len(table[names[0]])) == (names, text.count("\n") - 1)
