"""Read delimited text: list its tables, and choose one."""

import io
import re
from itertools import islice, pairwise

import chardet
import numpy as np
import polars as pl

from swarm.errors import InputError, unknown
from workers.tables.assemble import assemble
from workers.tables.cells import parse
from workers.tables.lines import NONE, Lines
from workers.tables.options import SEPARATOR, Reading, ReadOptions
from workers.tables.rows import Rows
from workers.tables.runs import Run, find_runs
from workers.tables.separator import find_separator
from workers.tables.table import match_column

_JOINED = "all joined"
# What Windows and Excel write. Big5 and cp949 are left out, as they take °C for one character, and
# cp1250, which a few words cannot tell from the far commoner cp1252.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["cp1251", "cp1252", "gb18030", "cp932", "euc-kr"]
# All that chardet weighs. Given more, it would guess blindly at an accent that comes later.
_WEIGHED_BYTES = 2**14
_NOT_A_TABLE = re.compile(rb'(?i)\s*(\{\s*"|\[\s*[\[{]|<[?!]|<html|<table|%PDF)')
_FORMATS = "upload CSV or other delimited text, a workbook, or a Parquet, NumPy or MATLAB file"


def read_text(content: bytes, options: ReadOptions, max_bytes: int) -> Reading:
    content = content.removesuffix(b"\x1a")  # How DOS ends a file
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=_WEIGHED_BYTES)
    if not (encoding := options.encoding or (found["encoding"] or "").replace("ascii", "utf-8")):
        raise InputError(f"the file is not text in a known encoding; set encoding, or {_FORMATS}")
    guessed = not (options.encoding or encoding.lower().startswith("utf"))
    notes = [f"read the text as {encoding}; set encoding if it looks wrong"] if guessed else []
    try:
        rows = Rows(_lines(content, encoding, options, notes), options.decimal, max_bytes)
        if not (tables := find_tables(rows)):
            raise InputError("the file has no rows")
        reading = assemble(rows, tables[chosen := choose(rows, tables, options)], options)
    except UnicodeError:
        advice = "set encoding (windows-1252 for Western text), or save it as UTF-8"
        raise InputError(
            f"the file is not in {encoding} throughout; {advice}", "encoding"
        ) from None
    reading.warnings[:0] = notes
    return listing(reading, chosen, [*tables], options)


def _lines(content: bytes, encoding: str, options: ReadOptions, notes: list[str]) -> Lines:
    if b"\n".decode(encoding, "ignore") != "\n":  # Lines are cut at that byte.
        content, encoding = content.decode(encoding).encode(), "utf-8"
    if re.search(rb"\r[^\r\n]", content[: 2**17]):
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    skipped, separator = options.skip_rows or 0, options.separator
    if told := re.match(rf'\W{{0,4}}sep=({SEPARATOR})"?[,;]*\r?\n'.encode(), content):  # By Excel
        skipped, separator = max(skipped, 1), separator or told[1].decode()
    content = content[sum(map(len, islice(io.BytesIO(content), skipped))) :]
    # Settings may fill the first hundreds of lines.
    head = [*islice(stream := io.BytesIO(content), 3), *stream.readlines(2**17)]
    sample = b"".join(head[:200] + head[max(len(head) // 2, 200) :][:200]).decode(encoding).encode()
    if _NOT_A_TABLE.match(sample):
        raise InputError(f"the file is not a table; {_FORMATS}")
    if b"(X++(Y..Y))" in sample:
        raise InputError("JCAMP's packed rows cannot be read; export the spectrum as x, y pairs")
    separator = NONE if separator == "none" else separator or find_separator(sample, notes)
    return Lines(content, separator, encoding, skipped + 1)


def find_tables(rows: Rows) -> dict[str, Run]:
    """Each by its title or number. Those with the largest's names can also be had as one."""
    largest = max(runs := find_runs(rows), key=lambda run: run.size, default=None)
    runs = [run for run in runs if run.is_table or run is largest]
    titles = [_title(rows, run) for run in runs]
    tables = {
        title if title and titles.count(title) == 1 < len(runs) else f"table {place}": run
        for place, (title, run) in enumerate(zip(titles, runs, strict=True), 1)
    }
    key = largest and largest.names and (largest.shape, largest.names)
    if len(alike := [run for run in runs if (run.shape, run.names) == key]) > 1:
        pieces = (b"T" * (b.start - a.stop) + b.roles for a, b in pairwise(alike))
        tables[_JOINED] = alike[0]._replace(roles=alike[0].roles + b"".join(pieces))
    return tables


def _title(rows: Rows, run: Run) -> str:
    above = rows.shape(run.top - 1)
    if not (0 < run.top < run.start and above.keyed and above.filled.bit_count() < 4):
        return ""
    cells = [*filter(None, rows.lines.cells(run.top - 1))]
    title = (" ".join(cells) if rows.lines.separator == " " else cells[0]).strip("#[]*: ")
    return "" if title.startswith("table ") else title[:60]


def choose(rows: Rows, tables: dict[str, Run], options: ReadOptions) -> str:
    """The table that `sheet` names or numbers, or the first below `skip_rows`, or the largest."""
    if options.sheet and len(tables) > 1:
        places = {str(place): name for place, name in enumerate(tables, 1)}
        if chosen := match_column(tables, options.sheet) or places.get(options.sheet):
            return chosen
        raise InputError(unknown("table", options.sheet, tables), "sheet")
    if options.skip_rows is not None:
        return next(iter(tables))
    if whole := tables.get(_JOINED):  # Pages, or parts in which the time goes on, are one record.
        parts = [run for run in tables.values() if run.names == whole.names and run is not whole]
        firsts = pl.Series(
            [rows.lines.first(r) for run in parts for r in (run.start, run.stop - 1)]
        )
        if (np.diff(parse(firsts)[0]) > 0).all() or re.search(r"(?i)\bpage\b", " ".join(tables)):
            return _JOINED
    return max(tables, key=lambda name: tables[name].size * (name != _JOINED))


def listing(reading: Reading, chosen: str, names: list[str], options: ReadOptions) -> Reading:
    """List the tables, and warn if there are others and the user has not chosen."""
    rest = ", ".join([repr(name) for name in names if name != chosen][-5:])
    note = f"read {chosen!r}, one of {len(names)} tables; set sheet to read another, such as {rest}"
    reading.tables, reading.warnings[:0] = names, [note] * bool(rest and not options.sheet)
    return reading
