"""Find what divides a file's values.

Sniffers (`csv`, CleverCSV) look for the most regular split, which decimal commas, titles and lone
columns mislead. Here the split wins whose table has the most digits in figures, and has names.
"""

import re
from typing import NamedTuple

from workers.tables.cells import DATE, parse
from workers.tables.lines import NONE, Lines
from workers.tables.rows import Rows
from workers.tables.runs import Run, find_runs

_CANDIDATES = "\t;|, " + NONE  # Each may stand within the values that an earlier one divides.


class _Trial(NamedTuple):
    score: tuple[int, ...]
    digits: int
    run: Run


def find_separator(sample: bytes, notes: list[str]) -> str:
    """`sample` is some whole lines of the file, in UTF-8."""
    trials, present = {}, sample + b" " * (b"\t" in sample) + NONE.encode()
    for mark in _CANDIDATES:
        if mark.encode() in present and (trial := _try(sample, mark)):
            trials[mark], run = trial, trial.run
            most = 2 * run.roles.count(b"F") > sample.count(b"\n") and b"U" not in run.roles
            if most and mark in "\t;|," and run.names and not (run.doubtful or run.shape.texts):
                return mark
    # A tab is a kind of space. It is the separator unless it only aligns the values.
    if (tabs := trials.get("\t")) and " " in trials and not tabs.run.rows(b"U").size:
        shape, spaces = tabs.run.shape, trials[" "]
        even = tabs.run.names or shape.filled.bit_count() == shape.extent
        wide = tabs.run.is_table and shape.filled.bit_count() >= spaces.run.shape.width
        if even and (wide or tabs.digits >= spaces.digits or tabs.score[1] > spaces.score[1]):
            del trials[" "]
    best = max(trials, key=lambda mark: trials[mark].score, default=NONE)
    whole, commas = trials.get(NONE), trials.get(",")
    if best == " " and commas and trials[best].run.shape.texts and not trials[best].run.names:
        notes.append("split the values at spaces; if commas divide them, set separator=comma")
    if not (whole and commas and best in NONE + "," and whole.digits >= commas.digits > 0):
        return best
    # These are two columns of whole numbers, or one with decimal commas.
    if commas.run.names or commas.run.shape.figures != commas.run.shape.numbers:
        return ","
    names, padded = whole.run.names, re.search(rb",0\d", sample)
    if whole.digits > commas.digits or padded or (names and " " not in names[0]):
        return NONE
    one = whole.run.top == whole.run.start - 1  # The column's name, or a title
    read, other = ("decimal marks", "comma") if one else ("separators", "none")
    notes.append(f"read the commas as {read}; if that is wrong, set separator={other}")
    return NONE if one else ","


def _try(sample: bytes, mark: str) -> _Trial | None:
    runs = find_runs(Rows(lines := Lines(sample, mark), None, 2**40), most=1)
    if not runs or not (run := runs[0]).size or (run.shape.width < 2 and mark != NONE):
        return None
    prose = mark == " " and run.shape.keyed and not (run.names and run.shape.figures)
    if prose and 2 * run.roles.count(b"F") < len(lines):  # A single column's labels have spaces.
        return None
    cells = lines.columns(fitting := run.rows(b"FD"), range(run.shape.width))
    figures = parse(cells)[1] >= DATE
    # Text that still holds a stronger separator speaks against this one.
    stronger = f"[{NONE}{_CANDIDATES[: _CANDIDATES.index(mark)].strip(' ')}]"
    spoilt = (cells.str.contains(stronger).to_numpy() & ~figures).reshape(run.shape.width, -1)
    counts = (cells.str.count_matches("[0-9]").to_numpy() * figures).reshape(spoilt.shape)
    digits = int(counts.sum(axis=0) @ ~spoilt.any(axis=0))
    named = bool(run.names and not (run.doubtful and digits and mark in " " + NONE))
    named &= not (mark == " " and spoilt.any())
    named &= not re.search(stronger, " ".join(lines.cells(run.top)).replace(", ", " "))
    rows = (len(fitting) + named) * (1 + named) * (1 + (mark not in " " + NONE))
    return _Trial((digits * (1 + 3 * named), rows), digits, run)
