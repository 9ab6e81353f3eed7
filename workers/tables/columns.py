"""Give each column its type: numbers, dates or text."""

import numpy as np

from swarm.errors import InputError
from workers.tables import labels
from workers.tables.cells import ABSENT, COMMA, COMMENT, MAYBE_COMMA, MAYBE_POINT, PLAIN, POINT
from workers.tables.dates import date_column, serial_doubt
from workers.tables.grid import Grid
from workers.tables.table import Table


def typed_columns(
    grid: Grid, names: dict[int, str], day_first: bool | None, notes: list[str]
) -> Table:
    numeric = {i: name for i, name in names.items() if _is_numeric(grid, i, name, notes)}
    # The first rows show whether numbers are codes, or labels such as 1.10.
    first = grid.texts([*numeric][:500], labels.ROWS_SEEN)
    for i in [i for i in first if labels.are_codes(first[i], names[i])]:
        del numeric[i], first[i]
    _settle_marks(grid, numeric, notes)
    merged = [i for i in first if labels.are_merged(grid.values[i], first[i])]
    texts, table = first | grid.texts([i for i in names if i not in numeric] + merged), {}
    gaps = bool(grid.counts[[*numeric], ABSENT].any())
    quoted = not gaps and b'"NA"' in grid.rows.lines.content[: 2**20]
    for i, name in names.items():
        values = grid.values[i] if i in numeric else date_column(texts[i], name, day_first, notes)
        if values is None:
            table[name] = labels.text_column(texts[i], name, quoted, gaps, notes)
        else:
            table[name] = labels.spelt(values, texts[i]) if i in texts else values
            notes += serial_doubt(name, values) if i in numeric else []
    return table


def _is_numeric(grid: Grid, column: int, name: str, notes: list[str]) -> bool:
    """A column is numeric if at most one cell in a hundred, or a single one in ten, is text."""
    counts = grid.counts[column].tolist()
    texts, numbers = sum(counts[COMMENT:PLAIN]), sum(counts[PLAIN:])
    if not numbers:  # "none" alone is a label.
        return column not in grid.worded and not texts + counts[ABSENT]
    few = 99 * texts <= numbers or (texts == 1 and numbers >= 9)
    numeric = few and not (texts and labels.is_label_name(name))
    if 0 < texts <= numbers and len(notes) < 30:
        where = grid.quote(grid.where(column, range(COMMENT, PLAIN)), column)
        outcome = "it as missing" if numeric else "the whole column as text"
        notes.append(f"{where} in column {name!r} is not a number; read {outcome}")
    return numeric


def _settle_marks(grid: Grid, columns: dict[int, str], notes: list[str]) -> None:
    """Decide whether 1.234 and 1,234 have decimals or thousands, by the numbers around them."""

    def marks(counts: np.ndarray) -> str:
        return "." * bool(counts[POINT]) + "," * bool(counts[COMMA])

    separator, anywhere = grid.rows.lines.separator, marks(grid.counts[[*columns]].sum(axis=0))
    for mark, kind in ((".", MAYBE_POINT), (",", MAYBE_COMMA)):
        # Semicolons are the separator of countries that group thousands with points.
        usual = "." * (separator == "," or (mark == "." and separator != ";"))
        around = usual if usual == mark and mark in anywhere else anywhere or usual
        for column in (column for column in columns if grid.counts[column, kind]):
            shown = grid.rows.decimal or marks(grid.counts[column])
            whole = not anywhere and separator != "," and grid.counts[column, PLAIN]
            if (known := shown or around) == mark and (shown or not whole):
                continue
            unsure = grid.where(column, range(kind, kind + 1))
            doubt = f"{grid.quote(unsure[:1], column)} in column {columns[column]!r}"
            doubt += " may have decimals or thousands"
            if len(known) != 1:
                raise InputError(f"{doubt}; set decimal to '.' or ',' to say which marks decimals")
            read, other = "decimals" if known == mark else "thousands", ".,".replace(known, "")
            if not shown:
                notes.append(f"{doubt}; read {read}, so set decimal to {other!r} if that is wrong")
            if known != mark:
                grid.values[column, unsure] = np.rint(1000 * grid.values[column, unsure])
