"""Find a table's names: they are the line above it that fits it."""

import re
from itertools import pairwise
from typing import NamedTuple

from workers.tables.rows import Rows, Shape

UNIT = (
    r"(?:[pnuµμmcdhkMG]?(?:m|g|s|l|L|A|Ah|V|W|Wh|N|Nm|J|Pa|Hz|K|T|F|Ω|[oO]hms?|[bB]ar|mol|rad|B)"
    r"|[°º][CF]?|℃|%|#|[$€£]|[dD]eg ?[CF]?|C|h|t|d|min|sec|rpm|ppm|dBm?|psi|Torr|cc|ft|in"
    r"|lbs?|mph|a\.u\.|1|[-=–_]+|USD|EUR|units?|counts?|years?|days?|hours|minutes|seconds?"
    r"|[vV]olts?|text|TS|RN)(?:\^?-?[1-4²³])?"
)
_UNITS = re.compile(rf"|\[.*\]|\(.*\)|{UNIT}(?:[/*·. ]{UNIT})*")
_FIGURE = re.compile(r"^[-+]?[\d.,]+(?:[eE][-+]?\d+|[a-z])?$|(?<![A-Za-z\d])\d+[-.,:/]\d")
_MARK = re.compile(r"^(?:[#%!] ?\w+:(?=\s)|#L |[#%!]+|//|~\w+ )")
_PREFIX = re.compile(r"^(?:##+|#\s(?!of )|%\s|!|//|\w{4,}=(?=\D))\s*(?=\S)")
_LISTED = re.compile(r"(?i)\W*(?:sig|name|col|column|field)\W?(\d+) ?[\t :=,;] ?(\S[^\t]*?)(:.*)?")


class Header(NamedTuple):
    row: int
    names: list[str]
    doubtful: bool = False


def is_units(cells: list[str]) -> bool:
    return any(cells) and all(map(_UNITS.fullmatch, cells))


def counts_up(cells: list[str]) -> bool:
    """Whether the numbers rise evenly, as years, wavelengths and a plate's columns do."""
    numbers = [int(cell) for cell in cells if re.fullmatch(r"\d{1,9}", cell)]
    steps = {after - before for before, after in pairwise(numbers)}
    fewest = 2 if all(1900 < number < 2100 for number in numbers) else 3
    enough = len(numbers) >= max(fewest, sum(map(bool, cells)) - 1)
    return enough and len(steps) == 1 and min(steps) > 0


def find_header(rows: Rows, shape: Shape, floor: int, above: bytes) -> Header:
    """`above` has the letters that `runs` gave to the rows from `floor` down to the table."""
    start, found = floor + len(above), list[Header]()
    lines = [(start - i, chr(role)) for i, role in enumerate(above[:-50:-1], 1) if role != ord("B")]
    for place, (row, role) in enumerate(lines[:8]):
        cells, units = rows.lines.cells(row), all(is_units(header.names) for header in found)
        # Lines that touch make one header, but a line of units may stand apart from it.
        if found and row < found[-1].row - 1 and not (units and shape.extent > 1):
            break
        # Numbers may be names, as wavelengths are, but not in the last of several settings.
        listed = role in "KD" or (row < start - 1 and not place)
        listed &= shape.extent == 2 and b"K" in above[: row - floor].rpartition(b"B")[2][-9:]
        valued = (row and sum(map(bool, cells)) == 2) or rows.shape(row).figures
        setting = listed or (valued and cells[0].endswith((":", "=")))
        numbered = role in "KD" or (role == "H" and counts_up(cells))
        if numbered and units and place == len(found) and not setting:
            return Header(row, cells, True)
        if role in "FKD" or setting or (role == "U" and rows.shape(row).width > 1):
            break
        names = _names(rows, shape, row, bool(found) or row == start - 1)
        if names and not (found and len(names) < shape.extent):
            odd = any(map(_FIGURE.search, names)) or len(names) < shape.extent
            found.append(Header(row, names, odd or place > len(found)))
        elif found or place >= 2:
            break

    def merit(header: Header) -> tuple[int, ...]:
        # Group names leave gaps or repeat, and units are known. The lower line wins a tie.
        words, own = len(_words(header.names)), rows.shape(header.row)
        full = 4 * sum(map(bool, header.names)) >= 3 * shape.figures.bit_count()
        fit = (full, own.extent <= shape.width, not own.comment, words)
        return fit if words else (-1, -header.row)

    names = _listed(rows, shape, range(floor, start))
    return max(found, key=merit) if found and not names else Header(start, names)


def _names(rows: Rows, shape: Shape, row: int, touches: bool) -> list[str] | None:
    """The row's cells, if they can name the table's columns."""
    own, text, cells = rows.shape(row), rows.lines.text(row).strip(), rows.lines.cells(row)
    spaced = rows.lines.separator == " "
    banner = (spaced or own.filled == 1) and re.fullmatch(r"[*>=`].*[*<=`]|```\w*", text)
    if banner or shape.width == 1 < own.extent:
        return None
    # In a sheet, a title is as wide as the table, but only its first cell is filled.
    worded = own.filled > 1 or (shape.extent == 1 and not (own.comment and shape.width > 1))
    worded &= own.texts.bit_count() >= (own.figures & shape.figures).bit_count()
    worded &= touches or own.extent <= shape.width + 1
    if worded and own.width >= shape.extent and not spaced:
        aligned = own.extent > shape.width == own.filled.bit_count()  # By extra tabs
        plain = not row and re.match(r"% |\w+=", cells[0])  # As "% yield" is
        first = cells[0] if plain else _PREFIX.sub("", cells[0])
        return [name for name in (first, *cells[1:]) if name or not aligned]
    # The names may follow a mark, or be divided otherwise than the values.
    bare = _MARK.sub("", text.strip('"')).strip()
    dividers = [r"\s*\t\s*", r"\s{2,}", *[r"\s*[,;|]\s*"] * touches]
    for divider in dividers + [r"\s+(?![\[(])", r"\s+", r'" +"'] * spaced:
        names = [name.strip("\"'") for name in re.split(divider, bare)]
        clean = not any(re.search(r"^[:=@]|[:=]( |$)", name) for name in names)
        if len(names) == shape.extent and clean and (_words(names) or is_units(names)):
            return names
    if not (worded and touches) or own.figures or own.comment:
        return None
    # Row names may have no name above them, and a date and its time may share one.
    labelled = shape.keyed and cells[0] and (text[0] == '"' or not spaced)
    if own.width == shape.extent - 1 and (labelled or (shape.figures ^ shape.numbers) & 3 == 3):
        return ["", *cells]
    # A logger may leave its last channels unnamed.
    return cells if 2 * own.extent >= shape.extent and ", " not in text and not spaced else None


def _listed(rows: Rows, shape: Shape, above: range) -> list[str]:
    """Names that stand one to a line, each with its column's number."""
    matches = (_LISTED.fullmatch(rows.lines.text(row).strip()) for row in above[-2000:])
    names = {int(match[1]): match[2] for match in matches if match}
    fits = len(names) == shape.extent and [*names] == [*range(min(names), max(names) + 1)]
    return [*names.values()] if fits else []


def _words(names: list[str]) -> set[str]:
    return {name for name in names if not _UNITS.fullmatch(name) and not _FIGURE.search(name)}
