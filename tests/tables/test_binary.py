"""Most tests call an isolated reader directly, since starting its process takes a while."""

import datetime
import io
import json

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from scipy.io import savemat

from swarm.errors import InputError
from workers.tables.arrays import read_matlab
from workers.tables.convert import to_json
from workers.tables.parquet import read_parquet
from workers.tables.read import ReadOptions, TooLarge, read_table
from workers.tables.workbook import read_workbook


def saved(save, *arguments, **keywords):
    file = io.BytesIO()
    save(file, *arguments, **keywords)
    return file.getvalue()


def workbook(**sheets):
    def save(file):
        with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for (row, column), values in rows.items():
                    sheet.write_row(row, column, values)

    return saved(save)


def upload(content, options, limit):
    return read_table(content, "data", options, limit)


def columns(reader, content, limit=2**20, **options):
    return json.loads(to_json(reader(content, ReadOptions(**options), limit).table))["columns"]


SIGNAL = np.array([1 + 2j, 3 - 4j])
MATRIX = np.array([[1, 2], [3, 4], [5, 6]], ">i2")
CASES = [
    ({"z": SIGNAL, "fs": 1000}, {"I": [1, 3], "Q": [2, -4]}),
    ({"z": SIGNAL[None]}, {"I": [1, 3], "Q": [2, -4]}),
    (
        {"a": SIGNAL, "b": 2 * SIGNAL},
        {"a_I": [1, 3], "a_Q": [2, -4], "b_I": [2, 6], "b_Q": [4, -8]},
    ),
    ({"m": MATRIX}, {"c1": [1, 3, 5], "c2": [2, 4, 6]}),
    (
        {"m": MATRIX, "k": np.array(["van", "bus", "a"])},
        {"m_1": [1, 3, 5], "m_2": [2, 4, 6], "k": ["van", "bus", "a"]},
    ),
    ({"r": np.array([(1, 2.5), (3, np.nan)], "i4,f8")}, {"f0": [1, 3], "f1": [2.5, None]}),
]


@pytest.mark.parametrize(("arrays", "expected"), CASES)
def test_npz_and_matlab(arrays, expected):
    assert columns(upload, saved(np.savez_compressed, **arrays)) == expected
    assert columns(read_matlab, saved(savemat, arrays, do_compression=True)) == expected


def test_npy():
    assert columns(upload, saved(np.save, SIGNAL)) == {"I": [1, 3], "Q": [2, -4]}
    assert columns(upload, saved(np.save, MATRIX[:, 0])) == {"c1": [1, 3, 5]}
    with pytest.raises(InputError, match=r"no vector or matrix.*\(2, 2, 2\)"):
        columns(upload, saved(np.save, np.ones((2, 2, 2))))


def test_matlab_structs_and_cells():
    run = {"t": [1.0, 2.0], "kind": np.array(["van", "bus"], object)}
    assert columns(read_matlab, saved(savemat, {"run": run})) == {
        "t": [1, 2],
        "kind": ["van", "bus"],
    }


def test_arrays_of_unequal_length_ask_for_one():
    content = saved(np.savez, x=[1, 2], y=[1, 2, 3])
    with pytest.raises(InputError, match="set sheet"):
        columns(upload, content)
    assert columns(upload, content, sheet="y") == {"y": [1, 2, 3]}


def test_objects_are_never_unpickled():
    objects = np.array([{}, 1], object)
    for content in (saved(np.save, objects), saved(np.savez, objects)):
        with pytest.raises(InputError, match="Python objects"):
            columns(upload, content)


def test_workbook():
    day = datetime.date(2024, 2, 1)
    rows = {
        (0, 0): ["Weighings"],
        (2, 1): ["x", "typed", "day"],
        (3, 1): [1.23456789012345e-12, "1,5", day],
        (5, 1): [1.234, "n/a", day],
    }
    content = workbook(
        Empty={},
        Cover={(0, 0): ["Version", 2]},
        Data=rows,
        More={(0, 0): ["y"], (1, 0): [7], (3, 0): [8]},
    )
    assert columns(read_workbook, content) == {
        "x": [1.23456789012345e-12, 1.234],
        "typed": [1.5, None],
        "day": ["2024-02-01"] * 2,
    }
    assert columns(read_workbook, content, sheet="More") == {"y": [7, 8]}
    first, second, third = read_workbook(content, ReadOptions(), 2**20).warnings
    assert "read 'Data'" in first
    assert second.startswith("line 1: skipped 'Weighings' above")
    assert third.startswith("line 5: skipped as blank")
    with pytest.raises(InputError, match="did you mean 'Data'"):
        columns(read_workbook, content, sheet="dat")


def test_typed_numbers_in_a_sheet_follow_the_decimal_mark_and_stored_ones_do_not():
    rows = [["a", "b", "c"], ["2.091", "0,5", 2.091], ["7", "1,5", 0]]
    content = workbook(Data={(i, 0): row for i, row in enumerate(rows)})
    assert columns(read_workbook, content) == {"a": [2091, 7], "b": [0.5, 1.5], "c": [2.091, 0]}


def test_stray_cell_in_a_far_corner_does_not_end_the_process():
    with pytest.raises(TooLarge, match="stray cell"):
        columns(upload, workbook(Data={(0, 0): ["x"], (1, 0): [1], (1_000_000, 16_000): ["."]}))


def test_parquet():
    frame = pl.DataFrame({"n": [1, None], "k": pl.Series(["van", None], dtype=pl.Categorical)})
    assert columns(read_parquet, saved(frame.write_parquet)) == {"n": [1, None], "k": ["van", None]}


@pytest.mark.parametrize(
    ("reader", "make"),
    [
        (upload, lambda: saved(np.savez_compressed, np.zeros(10_000))),
        (upload, lambda: workbook(Data={(i, 0): [0] * 50 for i in range(100)})),
        (read_matlab, lambda: saved(savemat, {"x": np.zeros(10_000)}, do_compression=True)),
        (read_matlab, lambda: saved(savemat, {"s": {"x": np.zeros(10_000)}}, do_compression=True)),
        (read_parquet, lambda: saved(pl.DataFrame({"x": np.zeros(10_000)}).write_parquet)),
        (read_parquet, lambda: saved(pl.DataFrame({"x": ["a" * 1000] * 100}).write_parquet)),
    ],
)
def test_unpacked_size_is_limited(reader, make):
    content = make()
    assert len(content) < 50_000
    with pytest.raises(TooLarge):
        columns(reader, content, limit=50_000)


@pytest.mark.parametrize(
    "content",
    [saved(np.save, MATRIX), saved(np.savez, MATRIX)],
    ids=["npy", "npz"],
)
def test_cut_files(content):
    with pytest.raises(InputError, match="damaged"):
        columns(upload, content[:-12])


def test_isolated_reader_takes_a_form_and_answers_a_table():
    class Form(ReadOptions):
        file: object

    content = saved(savemat, {"z": SIGNAL, "other": MATRIX})
    table = upload(content, Form(file=io.BytesIO(), sheet="z"), 2**20).table
    assert to_json(table) == b'{"columns":{"I":[1.0,3.0],"Q":[2.0,-4.0]}}'
