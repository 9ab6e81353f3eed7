"""Running a `RowProgram` over cells, on as many threads as pay.

The cells are cut into blocks, which threads share, and blocks into chunks that stay in the cache.
Where they are cut owes nothing to the number of threads. An item that spans blocks has a sum for
each, and those are added in order, so any number of threads gives the same digits.
"""

from contextlib import nullcontext
from typing import NamedTuple

import numpy as np

from swarm import threads
from swarm.arrays import Floats, Ints
from swarm.fitting.row_program import CHUNK, RowProgram
from swarm.formula.machine import execute
from swarm.formula.routine import Routine, evaluate, machine_address
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.qr import absorb
from swarm.numerics.vectors import copy, fill, total

_LEAST_BLOCK_WORK = 1e5
_MOST_BLOCKS = 128
_LATENCY = 3e6  # the nanoseconds that a GPU takes over the smallest sums
_ROWS_FOR_A_COLUMN = 32  # in a block, at least: merging its factor costs about a row a column
_PARTIAL_NUMBERS = 8_000_000


class Cells(NamedTuple):
    values: Floats
    """A row for each item."""
    groups: Ints
    starts: Ints
    """Each item's first cell, and lastly the number of cells."""
    edges: Ints
    columns: Floats
    """These two are as in `Rows`."""
    states: Floats
    """As `States.solve` gives them."""


class _Results(NamedTuple):
    """The outputs at each cell if there is room for any, and otherwise their sums."""

    costs: Floats
    factors: Floats
    """These two have one for each item, and then for each block that of the item which began
    before it."""
    outputs: Floats
    top: int = 0
    """The first output that is wanted."""


_NO_RESULTS = _Results(np.empty(0), np.empty((0, 0, 0)), np.empty((0, 0)))


def sums(program: RowProgram, cells: Cells) -> tuple[Floats, Floats]:
    """Each item's cost and QR factor."""
    items, width, starts = len(cells.groups), len(program.slopes), cells.starts
    if program.offload and (card := program.offload.choose(starts[-1] * program.work, _LATENCY)):
        return card(cells)
    cuts = _cuts(program, starts, 0, int(starts[-1]))
    count = items + (len(cuts) - 1) * (len(cuts) > 2)
    results = _Results(np.zeros(count), np.zeros((count, width, width + 1)), _NO_RESULTS.outputs)
    _run(program, cells, cuts, results)
    if count > items:
        _merge(starts, cuts, results, np.empty((width + 1, width)))
    return results.costs[:items], results.factors[:items]


def outputs(program: RowProgram, cells: Cells, chosen: slice, first: int, last: int) -> Floats:
    """The `chosen` outputs at the cells from `first` up to `last`."""
    top, bottom, _ = chosen.indices(program.height)
    results = _NO_RESULTS._replace(outputs=np.empty((bottom - top, last - first)), top=top)
    if results.outputs.size:
        _run(program, cells, _cuts(program, cells.starts, first, last), results)
    return results.outputs


def _cuts(program: RowProgram, starts: Ints, first: int, last: int) -> Ints:
    """Where each block begins, and the last ends. A short item is not cut."""
    width = len(program.slopes)
    most = min(_MOST_BLOCKS, _PARTIAL_NUMBERS // (width + 1) ** 2 + 1)
    least = max(_LEAST_BLOCK_WORK / program.work, _ROWS_FOR_A_COLUMN * width)
    length = CHUNK * (1 + int(max((last - first) / most, least)) // CHUNK)
    if last - first <= length:
        return np.array([first, last])
    cuts = np.append(np.arange(first, last, length), last)
    inner = cuts[1:-1]
    begins = starts[starts.searchsorted(inner, "right") - 1]
    np.copyto(inner, begins, where=inner - begins < length)
    return cuts


def _run(program: RowProgram, cells: Cells, cuts: Ints, results: _Results) -> None:
    def task(start: int, stop: int) -> None:
        routine = program.routine()
        if machine is not execute:
            routine = routine._replace(machine=machine_address(machine))
        _sweep(routine, program.state_rows, cells, cuts, start, stop, results)

    count = int(cuts[-1] - cuts[0])
    heavy = count * program.work > threads.WORTHWHILE
    with program.program.fusion.machine(count) if heavy else nullcontext(execute) as machine:
        threads.split(task, len(cuts) - 1, count * program.work)


@kernel
def _sweep(
    routine: Routine, state_rows: Ints, cells: Cells, cuts: Ints, start: int, stop: int,
    results: _Results,
) -> None:  # fmt: skip
    """Run the blocks from `start` up to `stop`."""
    machine, code, constants, scratch, tile, input_room, output_room = routine
    held = -1
    for block in range(start, stop):
        for first in range(cuts[block], cuts[block + 1], CHUNK):
            count = min(CHUNK, cuts[block + 1] - first)
            inputs = input_room.reshape(-1)[: len(input_room) * count].reshape(-1, count)
            found = output_room.reshape(-1)[: len(output_room) * count].reshape(-1, count)
            held = _gather(cells, state_rows, first, inputs, held)
            evaluate(Routine(machine, code, constants, scratch, tile, inputs, found))
            found = found[: _chain(found, cells.states, first)]
            if len(results.outputs):
                for j in range(len(results.outputs)):
                    copy(found[results.top + j], results.outputs[j][first - cuts[0] :][:count])
            else:
                spare = len(cells.groups) + block
                _accumulate(found, first, cells.starts, results, cuts[block], spare)


@inline
def _gather(cells: Cells, state_rows: Ints, first: int, out: Floats, held: int) -> int:
    """Answers the item if it fills a whole chunk. Its values are then `held` for the next."""
    values, groups, starts, edges, columns, states = cells
    size, item, cell = values.shape[1], _item_at(starts, first), 0
    sole = item if out.shape[1] == CHUNK <= starts[item + 1] - first else -1
    while cell < out.shape[1]:
        end = min(starts[item + 1] - first, out.shape[1])
        row = edges[groups[item]] + first + cell - starts[item]
        for j in range(0 if held == sole >= 0 else size):
            fill(values[item, j], out[j, cell:end])
        for j in range(len(columns)):
            copy(columns[j, row:], out[size + j, cell:end])
        item, cell = item + 1, end
    for j in range(states.shape[1]):
        copy(states[0, j, first:], out[state_rows[j]])
    return sole


@inline
def _chain(outputs: Floats, states: Floats, first: int) -> int:
    """Add to the derivatives by the variables what passes through the states. Returns how many
    outputs come before the derivatives by the states."""
    width, count = len(states) - 1, states.shape[1]
    residuals = (len(outputs) - 1) // (width + 1 + count) if width else 0
    height = len(outputs) - residuals * count
    for residual in range(residuals):
        for j in range(width):
            slope = outputs[1 + residual * (width + 1) + j]
            for k in range(count):
                outer, inner = outputs[height + residual * count + k], states[1 + j, k, first:]
                for i in range(len(slope)):
                    slope[i] += outer[i] * inner[i]
    return int(height)


def accumulate(outputs: Floats, starts: Ints, costs: Floats, factors: Floats) -> None:
    """Add outputs like a `RowProgram`'s, which are overwritten, to their items' sums."""
    _accumulate(outputs, 0, starts, _Results(costs, factors, _NO_RESULTS.outputs), 0, 0)


@kernel
def _accumulate(
    outputs: Floats, first: int, starts: Ints, results: _Results, cut: int, spare: int
) -> None:
    """The outputs begin at the cell `first`. An item that began before `cut` is added to the sums
    at `spare`."""
    item, cell = _item_at(starts, first), 0
    while cell < outputs.shape[1]:
        end = min(starts[item + 1] - first, outputs.shape[1])
        place = spare if starts[item] < cut else item
        results.costs[place] += total(outputs[0, cell:end])
        add_rows(results.factors[place], outputs, cell, end)
        item, cell = item + 1, end


@inline
def add_rows(factor: Floats, outputs: Floats, first: int, last: int) -> None:
    """Take into a QR factor the slopes and residuals of the cells from `first` up to `last`."""
    for j in range(1, len(outputs) if len(factor) else 0):
        row = outputs[j, first:last]
        for i in range(len(row)):  # a slope such as 0·∞ at a dose of 0, where the curve is flat
            row[i] = row[i] if abs(row[i]) < np.inf else 0.0
    for top in range(1, len(outputs) if len(factor) else 0, factor.shape[1]):
        absorb(factor, outputs[top : top + factor.shape[1]], first, last, False)


@kernel
def _merge(starts: Ints, cuts: Ints, results: _Results, columns: Floats) -> None:
    """Add each block's spare sums to those of the item that they belong to."""
    costs, factors, width = results.costs, results.factors, columns.shape[1]
    for block in range(1, len(cuts) - 1):
        item, spare = _item_at(starts, cuts[block]), len(starts) - 1 + block
        if starts[item] < cuts[block]:
            costs[item] += costs[spare]
            for k in range(width + 1):
                for j in range(width):
                    columns[k, j] = factors[spare, j, k]
            absorb(factors[item], columns, 0, width, True)


@inline
def _item_at(starts: Ints, cell: int) -> int:
    low, high = 0, len(starts) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if starts[middle] <= cell else (low, middle)
    return low
