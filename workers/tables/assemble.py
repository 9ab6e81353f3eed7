"""Make a table of a run of rows, and say what was skipped."""

from typing import Any

import numpy as np

from swarm.errors import InputError
from workers.tables.cells import ABSENT
from workers.tables.columns import typed_columns
from workers.tables.grid import Grid
from workers.tables.options import Reading, ReadOptions
from workers.tables.rows import Rows, members
from workers.tables.runs import DATA, Run
from workers.tables.strays import begins_oddly, ends_with_totals
from workers.tables.table import Table, unique_names


def assemble(rows: Rows, run: Run, options: ReadOptions) -> Reading:
    run = _as_told(rows, run, options)
    if not (kept := run.rows(DATA + b"B" * bool(options.keep_blank_rows))).size:
        raise InputError("the file has a header but no rows; if it is data, set header=false")
    width, shape = _width(rows, run), run.shape
    grid = Grid(rows, kept, width, members(shape.texts | shape.figures & ~shape.numbers))
    # Blank rows may stand for missing values, unless they only space the others out.
    spaced = options.keep_blank_rows or 3 * run.roles.count(b"B") > len(run.roles) > 4
    blank, between = run.rows(b"" if spaced else b"B"), range(run.top + 1, run.start)
    leading = [0 for own in map(rows.shape, between) if own.width > 1 and not own.filled]
    notes, names = list[str](), run.names + [""] * width
    if unused := [name for name in names[width:] if name]:
        notes.append(f"left out {', '.join(map(repr, unused[:5]))}, which no row has a value for")
    # Trailing separators and a sheet's margins leave columns with neither name nor values.
    filled = grid.counts[:, ABSENT:].sum(axis=1)
    used = [i for i in range(width) if names[i] or filled[i] or i in grid.worded]
    named = dict(zip(used, unique_names([names[i] for i in used], notes), strict=True))
    table = typed_columns(grid, named, options.day_first, notes)
    notes[:0] = _skipped(rows, run, blank) + _doubts(rows, run, table, options)
    return Reading(table, notes, blank_rows=leading + kept.searchsorted(blank).tolist())


def _as_told(rows: Rows, run: Run, options: ReadOptions) -> Run:
    """The run with the header that the options ask for."""
    if options.header is False:
        own = run.names and run.doubtful and (rows.shape(run.top).figures or not run.shape.figures)
        start = run.start - bool(own and run.top == run.start - 1)
        return Run(run.shape, start, b"F" * (run.start - start) + run.roles, start, [])
    told = options.skip_rows is not None and rows.shape(0).filled.bit_count() >= run.shape.extent
    if told and run.top and run.shape.extent > 1:
        return Run(run.shape, run.start, run.roles, 0, rows.lines.cells(0))
    if options.header and not run.names:
        return Run(run.shape, run.start + 1, run.roles[1:], run.start, rows.lines.cells(run.start))
    return run


def _width(rows: Rows, run: Run) -> int:
    """How many columns the table has. Refuses a row whose values cannot be matched with them."""
    lines, width, names = rows.lines, run.shape.width, len(run.names)
    spaced, uneven = lines.separator == " ", run.rows(b"U")
    for row in uneven[np.sort(np.unique(rows.ids[uneven], return_index=True)[1])]:
        found = rows.shape(row).extent
        if found > max(names, run.shape.width) or (spaced and found < run.shape.width):
            raise InputError(
                f"line {lines.line(row)} has {found} values, but the table has {run.shape.width}"
                " columns; quote any value that holds the separator and write NA for a missing"
                " one, or set separator or skip_rows"
            )
        width = max(width, found)
    # Unquoted decimal commas would give just this.
    if 0 < names < run.shape.extent and lines.separator == "," and "." not in lines.text(run.start):
        raise InputError(
            f"line {lines.line(run.top)} has {names} names, but the rows have {run.shape.extent}"
            " values; name every column, quote numbers with decimal commas, or, if that line is a"
            f" title, set skip_rows={lines.line(run.top)}"
        )
    return width


def _skipped(rows: Rows, run: Run, blank: np.ndarray) -> list[str]:
    sizes, uneven = np.array([(s.extent, s.width) for s in rows.shapes]), run.rows(b"U")

    def filled(start: int, stop: int) -> np.ndarray:
        return start + np.flatnonzero(sizes[rows.ids[start:stop], 0])

    spanning = rows.lines.spanning()
    spanning = spanning[spanning >= run.start]
    short = uneven[sizes[rows.ids[uneven], 1] < run.shape.width]
    found = {
        "skipped {} above the table; set skip_rows if it begins elsewhere": filled(0, run.top),
        "skipped {} as units or a note": filled(run.top + 1, run.start),
        "skipped {} as a note or a repeated header": run.rows(b"HTC"),
        "too few values in {}; read the last columns as missing": short,
        "skipped as blank; set keep_blank_rows=true to read missing values there": blank,
        "a quote in {} spans lines; close it if they are rows": spanning,
        "skipped {} below the table": filled(run.stop, len(rows.ids)),
    }
    return [_note(rows, at, note) for note, at in found.items() if at.size]


def _doubts(rows: Rows, run: Run, table: Table, options: ReadOptions) -> list[str]:
    """Warnings if the first or the last row may not be what it was taken for."""
    numbers = [np.asarray(x) for x in table.values() if x.dtype == float and np.isfinite(x[0])]
    apart = run.start - run.top == 2 and not rows.shape(run.top + 1).filled
    unsure, notes = options.header is None, []
    if unsure and run.names and (run.doubtful or (apart and b"B" not in run.roles[:2])):
        notes.append((run.top, "read {} as names; if that is wrong, set header=false"))
    if unsure and (begins_oddly(numbers) or (run.doubtful and not run.names)):
        fix = f"set header=true if it holds names, or skip_rows={rows.lines.line(run.start)}"
        fix = "delete it if it holds units or counts" if run.names else fix
        notes.append((run.start, "read {} as data; " + fix))
    if ends_with_totals(numbers):
        notes.append((run.stop - 1, "read {} as data; delete it if it is the rows' total"))
    return [_note(rows, [row], note) for row, note in notes]


def _note(rows: Rows, at: Any, note: str) -> str:
    text = " ".join(filter(None, rows.lines.cells(at[0])[:20]))[:40]
    return f"{rows.lines.named(at)}: {note.format(repr(text))}"
