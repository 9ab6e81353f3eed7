"""Find a file's tables. A table is a run of rows of one shape.

The shape that holds the most numbers is taken first. Each row gets a letter for how it compares
with that shape, and a regular expression over the letters finds the runs. What lies between them
is searched in the same way.

F fits. G has gaps for all its figures, D has text for some, and K has text in place of the first,
as a setting or a total does. U has too few or too many. H has words for all, as a header does.
T is other text, C a comment and B blank.
"""

import re
from heapq import nlargest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workers.tables.names import Header, counts_up, find_header, is_units
from workers.tables.rows import Rows, Shape, members

DATA = b"FGDKU"
_RUN = re.compile(rb"F(?:[GDKUBC]*+(?:T[BC]*+){0,3}F++)*+")
_FIRST_ROW = re.compile(rb"(?<![FGDK])[FU][FD]++")
_INTERRUPTION = re.compile(rb"FG*+[DKHT][GDKHT]*+(?=F)")
_WORDED = re.compile(rb"[HKT]")
_NEXT_ROW = re.compile(rb"[GKU]|B*D")
_STATISTIC = re.compile(r"(?i)(mean|average|avg|median|m(in|ax)(imum)?|std\w*|sd|count|end)\b")
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|合计|总计):?")


class Run(NamedTuple):
    shape: Shape
    start: int
    roles: bytes
    """A letter for each row from `start` to the last of data."""
    top: int
    """The row of the names, or else `start`."""
    names: list[str]
    doubtful: bool = False

    @property
    def stop(self) -> int:
        return self.start + len(self.roles)

    @property
    def size(self) -> float:
        count = self.roles.count(b"F") + self.roles.count(b"D")
        return count * _weight(self.shape) / (1 if self.is_table else 4)

    @property
    def is_table(self) -> bool:
        """Whether the run is more than a list of settings, or a stray line of numbers."""
        several, length = self.shape.figures.bit_count() > 1, len(self.roles)
        if not self.names or (self.doubtful and not counts_up(self.names)):
            return several and length >= 5 and not self.shape.keyed
        if self.shape.keyed:
            return length > 1 and self.roles.count(b"F") > (0.75 if several else 0.99) * length
        return length >= 10 or self.shape.extent > 1

    def rows(self, roles: bytes) -> NDArray[Any]:
        """The rows that have any of these letters."""
        flags = np.frombuffer(self.roles.translate(bytes(c in roles for c in range(256))), bool)
        return np.asarray(np.arange(self.start, self.stop, dtype=np.int32)[flags])


def find_runs(rows: Rows, most: int = 500) -> list[Run]:
    """The tables, in the file's order; only the `most` that are found first."""
    weights, runs = np.array([*map(_weight, rows.shapes)]), list[Run]()
    spans, roles = [range(len(rows.ids))], bytearray(len(rows.ids))
    while spans and len(runs) < most:
        spans.remove(span := max(spans, key=len))
        ids, floor = rows.ids[span.start : span.stop], span.start
        pieces = np.array_split(ids, 1 + len(ids) // 2**16)  # NumPy widens all that it counts.
        sizes = weights * sum(np.bincount(piece, minlength=len(weights)) for piece in pieces)
        if not sizes.any() or (not (shape := rows.shapes[sizes.argmax()]).figures and runs):
            continue
        letters = np.array([ord(_role(row, shape)) for row in rows.shapes], np.uint8)
        roles[span.start : span.stop] = letters[ids].tobytes()
        if not shape.figures & 1:
            _find_numbered_names(rows, shape, roles, span)
        if rows.lines.cells(0) == ["", *map(str, range(shape.width - 1))]:  # As pandas names them
            roles[0] = ord("K")
        even = np.array(
            [0 < s.extent <= shape.width and s.width >= shape.extent for s in rows.shapes]
        )
        for block in re.finditer(rb"\x01{2,}", even[ids].tobytes()):
            _keep_worded_rows(rows, shape, roles, floor + block.start(), floor + block.end())
        found = (match.span() for match in _RUN.finditer(roles, span.start, span.stop))
        found = ((a, b) for a, b in found if sizes.argmax() in rows.ids[max(a - 1, 0) : b])
        for start, stop in sorted(nlargest(most - len(runs), found, key=lambda e: e[1] - e[0])):
            start, header = _top(rows, shape, floor, bytes(roles[floor:start]))
            stop = _bottom(rows, roles, range(min(start, stop - 1), stop), span.stop)
            runs.append(Run(shape, start, bytes(roles[start:stop]), *header))
            spans.append(range(floor, header.row))
            floor = stop
        spans += [range(floor, span.stop)] if floor > span.start else []
    return sorted(runs, key=lambda run: run.start)


def _weight(shape: Shape) -> float:
    """Settings may outnumber the rows of data, but each has a single figure and a name."""
    if shape.figures:
        return shape.figures.bit_count() ** 2 / (1 + shape.keyed + 9 * shape.comment)
    return min(shape.texts.bit_count(), 4) ** 2 / (200 + 2000 * shape.comment)


def _role(row: Shape, table: Shape) -> str:
    if not row.filled:
        return "G" if row.width == table.width == 1 else "B"
    if row.comment and not table.comment and (row.width != table.width or table.figures & 1):
        return "C"
    short, long = row.width < table.extent, row.extent > table.width
    if not table.figures:
        return "U" if long else "T" if short else "F"
    wrong = table.figures & (row.texts | row.figures & (row.numbers ^ table.numbers))
    if not wrong:
        return ("U" if short or long else "F") if row.figures else "T" if short or long else "G"
    if table.figures & row.figures & ~wrong and not (short or long):
        return "K" if row.filled & -row.filled & wrong else "D"
    return "T" if short or row.filled == 1 < table.extent else "H"


def _find_numbered_names(rows: Rows, shape: Shape, roles: bytearray, span: range) -> None:
    """Numbers that count up, above rows that do not, are names, as a plate's are."""
    cells = rows.lines.cells
    for row in [match.start() for match in _FIRST_ROW.finditer(roles, span.start, span.stop)]:
        named = b"H" in roles[max(row - 2, 0) : row] and shape.figures.bit_count() < 6
        if not named and counts_up(cells(row)) and not counts_up(cells(row + 1)):
            roles[row] = ord("H")


def _keep_worded_rows(rows: Rows, shape: Shape, roles: bytearray, top: int, end: int) -> None:
    """Among touching rows of one width, shape alone does not tell a header from data in words."""
    letters, figures = bytes(roles[top:end]), shape.figures.bit_count()
    if not _WORDED.search(letters, 1):
        return
    names = rows.lines.cells(top)
    named = not rows.shape(top).numbers and len({*names[1:]} - {names[0], ""}) >= shape.extent - 1
    mixed = named and (
        figures <= shape.texts.bit_count() or _words_recur(rows, shape, letters, top)
    )
    if mixed:
        roles[top + 1 : end] = re.sub(b"[KT]", b"D", letters[1:])
    for row in (top + match.end() for match in re.finditer(b".(?=H)", letters)):
        words, follows = rows.lines.cells(row), roles[row - 1] in b"FGD"
        alike = len({*words} - {""}) < max(figures, 2)  # As a row of error messages is
        few = 2 * (rows.shape(row).texts & shape.figures).bit_count() <= max(figures, 2)
        unlikely = alike or (named and (few or (top, row) == (0, len(roles) - 1)))
        if words == names and follows:
            roles[row] = ord("C")
        elif (unlikely and follows) or (mixed and not (row == top + 1 and is_units(words))):
            roles[row] = ord("D")


def _words_recur(rows: Rows, shape: Shape, letters: bytes, top: int) -> bool:
    """Settings and names come once, and apart from the figures. Words that are data do not."""
    keys = []
    for row in (top + match.start() for match in _WORDED.finditer(letters, 0, 200)):
        places = members(shape.figures & rows.shape(row).texts) or [0]
        keys.append(rows.lines.cells(row)[places[0]])
    if letters.startswith(b"HHF") and keys.count(keys[1]) == 1:  # A header of two lines
        return False
    often = 20 * len(_INTERRUPTION.findall(letters)) > len(letters)
    return often or (len(set(keys)) < len(keys) and keys.count(keys[0]) == 1)


def _top(rows: Rows, shape: Shape, floor: int, above: bytes) -> tuple[int, Header]:
    """The first row of data, and the header. Imperfect rows directly below one are data."""
    start, cells = floor + len(above), rows.lines.cells
    if not shape.figures:  # A table of text alone begins with names, unless they recur below.
        names, below = {*enumerate(cells(start))}, range(start + 1, len(rows.ids))[:200]
        recur = any(name for row in below for _, name in names & {*enumerate(cells(row))})
        return start + (not recur), Header(start, [] if recur else cells(start), True)
    clear = above.rstrip(b"GDKU")
    if clear != above and (header := find_header(rows, shape, floor, clear)).names:
        row = floor + len(clear)
        own = rows.shape(row)  # It may give the number of rows, or units.
        row += own.width == 1 < shape.width or (own.texts.bit_count() != 1 and is_units(cells(row)))
        lone = header.row == floor or rows.shape(header.row - 1).extent < 2
        if lone or not re.search(b"[KU]", above[row - floor :]):
            return row, header
    above = above.rstrip(b"D")
    return floor + len(above), find_header(rows, shape, floor, above)


def _bottom(rows: Rows, roles: bytearray, run: range, limit: int) -> int:
    """Imperfect rows that touch the run belong to it, unless they sum it up or are notes."""
    stop, key, spaced = run.stop, rows.lines.first, rows.lines.separator == " "
    labelled = b"K" in roles[run.start : stop] or not (spaced or b"K" in roles[: run.start])
    while match := _NEXT_ROW.match(roles, stop, limit):
        apart = {
            # In a file without settings, a word in place of the first figure is a label.
            b"K": not labelled or _STATISTIC.match(key(stop)) or _TOTAL.fullmatch(key(stop)),
            b"G": rows.shape(stop).filled == 1 and key(stop).count(" ") > 1,
            b"U": spaced or rows.shape(stop).width == 1 or roles[stop + 1 : stop + 2] == b"U",
        }
        if apart.get(bytes(match[0])):
            break
        stop = match.end()
    total = stop - run.start > 1 and _TOTAL.fullmatch(key(stop - 1))
    return stop - bool(total and key(stop - 1) != key(stop - 2))
