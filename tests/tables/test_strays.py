"""Rows of numbers that are names, counts or totals, above and below made-up readings."""

import re

import numpy as np
import pytest

from workers.tables.read import ReadOptions, read_table


def read(text, **options):
    return read_table(text.encode(), "export", ReadOptions(**options), 2**24)


def lines(rows):
    return "".join(",".join(f"{value:.8g}" for value in row) + "\n" for row in rows)


def readings(width, seed=0):
    return np.random.default_rng(seed).uniform(0, 10, (30, width)).round(4)


@pytest.mark.parametrize(
    "names",
    [
        "450,520",
        "0,450,520",
        "632.8,405.5,532.1",
        "1.5,2.5,3.5,4.5",
        "0,8.5,6.5,4.5,2.5",
        "1.1,1.9,3.2,4.4,5.1,7.7,8.2",
        "3,1,7",
    ],
)
def test_names_that_are_numbers_are_pointed_out(names):
    rows = readings(names.count(",") + 1)
    text = f"{names}\n{lines(rows)}"
    (doubt,) = read(text).warnings
    assert doubt.startswith("line 1: ")
    assert "set header=true" in doubt
    told = read(text, header=True)
    assert (list(told.table), told.warnings) == (names.split(","), [])
    np.testing.assert_array_equal(np.column_stack([*told.table.values()]), rows)
    assert read(text, header=False).warnings == []


def test_channel_codes_above_whole_readings():
    text = "70311,2031,500,0,640,0\n" + lines([4, row, row % 3, 9, 0, 9] for row in range(1, 40))
    assert "set header=true" in read(text).warnings[0]


@pytest.mark.parametrize("count", ["30", "30,2", "3,30,1"])
def test_a_count_as_wide_as_the_rows(count):
    rows = readings(count.count(",") + 1)
    text = f"{count}\n{lines(rows)}"
    assert "skip_rows=1" in read(text).warnings[-1]
    np.testing.assert_array_equal(read(text, skip_rows=1).table["c1"], rows[:, 0])


@pytest.mark.parametrize("row", ["1,1", "30,30", "30,0", "1000,1000", "1,2,3"])
def test_units_or_counts_in_figures_below_the_names(row):
    width = row.count(",") + 1
    (doubt,) = read(f"{','.join('xyz'[:width])}\n{row}\n{lines(readings(width))}").warnings
    assert re.match("line 2: read .* units or counts", doubt)


@pytest.mark.parametrize("label", ["", "all", "31"])
def test_totals_without_the_word(label):
    rows = readings(2)
    text = "k,x,y\n" + lines([i, *row] for i, row in enumerate(rows, 1))
    reading = read(f"{text}{label},{lines([rows.sum(axis=0)])}")
    if len(reading.table["x"]) > len(rows):
        assert re.match("line 32: read .* total", reading.warnings[0])
    else:
        assert re.match("line 32: skipped .* below", reading.warnings[0])


STEPS = np.arange(30)[:, None]
ORDINARY = {
    "a start from rest": np.vstack([np.zeros(4), 100 + readings(4)]),
    "round initial values": [990, 10, 5, 40] * np.exp(-0.037 * STEPS),
    "a sweep by decades": [1e5, 2e3] * 0.1 ** STEPS[:8],
    "a countdown": np.hstack([29 - STEPS, np.exp(-0.1 * STEPS)]),
    "rows that all rise": np.sort(readings(9)),
    **{f"noise in {width} columns": readings(width, width) for width in range(1, 12)},
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_rows_raise_no_doubt(name):
    reading = read(lines(ORDINARY[name]))
    assert (len(reading.table["c1"]), reading.warnings) == (len(ORDINARY[name]), [])
