"""Read a sheet of an Excel or OpenDocument workbook, by the same rules as text."""

from functools import partial

import fastexcel
import polars as pl

from swarm.errors import InputError, unknown
from workers.tables.assemble import assemble
from workers.tables.cells import COMMA, MAYBE_COMMA, POINT, parse
from workers.tables.lines import Lines
from workers.tables.options import Reading, ReadOptions, check_shape
from workers.tables.rows import Rows
from workers.tables.runs import Run
from workers.tables.table import match_column
from workers.tables.text import choose, find_tables, listing


def read_workbook(content: bytes, options: ReadOptions, max_bytes: int) -> Reading:
    book = fastexcel.read_excel(content)
    tables: dict[str, tuple[Rows, Run]] = {}
    visible, cells = [], 0
    for name in book.sheet_names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float")
        check_shape(cells := cells + sheet.height * sheet.width, 1, max_bytes)
        if rows := _rows(book, sheet, options, max_bytes):
            if not (found := find_tables(rows)):
                continue
            main = choose(rows, found, options.model_copy(update={"sheet": None}))
            tables[name] = rows, found.pop(main)
            tables |= {f"{name}: {title}": (rows, run) for title, run in found.items()}
            visible += [name] if sheet.visible == "visible" else []
    if options.sheet:
        if not (chosen := match_column([*{*tables, *book.sheet_names}], options.sheet)):
            raise InputError(unknown("sheet", options.sheet, tables), "sheet")
    else:
        # Covers and lists of settings often come first.
        largest = max((tables[name][1].size for name in visible), default=0)
        least = {name: largest / (100 if tables[name][1].is_table else 16) for name in visible}
        chosen = next((name for name in visible if tables[name][1].size >= least[name]), "")
    if chosen not in tables:
        raise InputError("the sheet has no rows")
    return listing(assemble(*tables[chosen], options), chosen, [*tables], options)


def _rows(
    book: fastexcel.ExcelReader, sheet: fastexcel.ExcelSheet, options: ReadOptions, max_bytes: int
) -> Rows | None:
    """The sheet as text between tabs."""
    skipped = options.skip_rows or 0
    if sheet.height <= skipped:
        return None
    load = partial(book.load_sheet, sheet.name, header_row=None, skip_rows=0)
    # As text, numbers are rounded to nine decimals. Only stored numbers come as booleans.
    numbers, texts = sheet.to_polars(), load(dtypes="string").to_polars()
    stored = load(dtypes="boolean").to_polars()
    cells = []
    for number, text, flag in zip(numbers, texts, stored, strict=True):
        typed = flag.is_null() | number.is_null() | text.is_in(["true", "false"])
        plain = text.str.replace_all(r"[\t\r\n]+", " ").str.replace(r"^$", " ")
        cells.append((plain, typed.fill_null(True)))
    # Stored numbers are written with the decimal mark of the typed ones.
    kinds = parse(pl.concat(text.filter(typed) for text, typed in cells).drop_nulls())[1]
    commas = COMMA in kinds and POINT not in kinds
    mark = options.decimal or ("," if commas else None if MAYBE_COMMA in kinds else ".")
    exact = (number.cast(pl.String).str.strip_suffix(".0") for number in numbers)
    columns = [
        text.zip_with(typed, number.str.replace(".", mark or ".", literal=True))
        for number, (text, typed) in zip(exact, cells, strict=True)
    ]
    lines = pl.DataFrame(columns)[skipped:].write_csv(include_header=False, separator="\t")
    return Rows(Lines(lines.encode(), "\t", first=skipped + 1), mark, max_bytes)
