"""A fit's costs and QR factors. Many threads share each item's rows, and their sums are merged."""

from functools import lru_cache
from typing import Any

import numpy as np
from numba import cuda

from swarm.arrays import Floats
from swarm.fitting.row_program import RowProgram
from swarm.fitting.sweep import Cells, add_rows
from swarm.formula.printer import Index, Printer, indented
from swarm.gpu.card import RESIDENT, SIMULATED, Array, Kernel, printed_piece
from swarm.numerics.qr import absorb

_BATCH = 16  # rows that a factor takes in at once
_FAN_IN = 2 if SIMULATED else 16
_MOST_NUMBERS = 50_000_000  # in all the threads' factors

# Each model's kernel has these replaced.
WIDTH, OUTPUTS, FACTOR = 0, (1, 1), (1, 1)
row_outputs: Any = None


class Backend:
    def __init__(self, program: RowProgram) -> None:
        def load(row: Index) -> str:
            column = row.offset - program.size
            return f"values[{row}]" if column < 0 else f"columns[{column}, row]"

        printer = Printer(program.program.listing, load)
        stores = printer.stores("out[{}, place]")
        header = "def formula(constants, values, columns, row, out, place)"
        source = indented(header, *printer.setup.lines, *printer.body.lines, *stores)
        self._width = len(program.slopes)
        self._kernel = _kernel(printed_piece(source), self._width, program.height)
        self._constants = Array.of(program.program.constants)
        self._columns: tuple[Floats, Array] | None = None

    def __call__(self, cells: Cells) -> tuple[Floats, Floats]:
        if self._columns is None or self._columns[0] is not cells.columns:
            self._columns = cells.columns, Array.of(cells.columns)
        items, width = len(cells.groups), self._width
        most = min(4 * RESIDENT, _MOST_NUMBERS // (width + 1) ** 2) // items
        helpers = max(min(most, int(cells.starts[-1]) // (items * (2 * _BATCH + 4 * width))), 1)
        spans = np.array([cells.edges[cells.groups], cells.edges[cells.groups + 1]])
        costs, factors = _sums(items, helpers, width)
        given = self._constants, cells.values, spans, self._columns[1]
        self._kernel.over(items * helpers, *given, costs, factors)
        while helpers > 1:
            helpers = -(-helpers // _FAN_IN)
            parts, (costs, factors) = (costs, factors), _sums(items, helpers, width)
            _merge.over(items * helpers, *parts, costs, factors)
        return costs.read()[:, 0], factors.read()[:, 0]


def _sums(items: int, helpers: int, width: int) -> tuple[Array, Array]:
    return Array.empty((items, helpers)), Array.empty((items, helpers, width, width + 1))


@lru_cache(64)
def _kernel(formula: Any, width: int, height: int) -> Kernel:
    shapes = {"OUTPUTS": (height, _BATCH if width else 1), "FACTOR": (max(width, 1), width + 1)}
    return Kernel(_sweep, row_outputs=formula, WIDTH=width, **shapes)


def _sweep(constants: Any, values: Any, spans: Any, columns: Any, costs: Any, factors: Any) -> None:
    helpers = costs.shape[1]
    item, helper = cuda.grid(1) // helpers, cuda.grid(1) % helpers
    if item >= len(costs):
        return
    outputs, factor = cuda.local.array(OUTPUTS, np.float64), cuda.local.array(FACTOR, np.float64)
    for j in range(WIDTH):
        for k in range(WIDTH + 1):
            factor[j, k] = 0.0
    cost, place, last, point = 0.0, 0, spans[1, item], values[item]
    for row in range(spans[0, item] + helper, last, helpers):
        row_outputs(constants, point, columns, row, outputs, place)
        cost += outputs[0, place]
        if WIDTH:
            place += 1
            if place == _BATCH or row + helpers >= last:
                add_rows(factor, outputs, 0, place)
                place = 0
    costs[item, helper] = cost
    for j in range(WIDTH):
        for k in range(WIDTH + 1):
            factors[item, helper, j, k] = factor[j, k]


@Kernel
def _merge(part_costs: Any, part_factors: Any, costs: Any, factors: Any) -> None:
    item, helper = cuda.grid(1) // costs.shape[1], cuda.grid(1) % costs.shape[1]
    if item >= len(costs):
        return
    first, width = helper * _FAN_IN, factors.shape[2]
    cost, factor = part_costs[item, first], part_factors[item, first]
    for part in range(first + 1, min(first + _FAN_IN, part_costs.shape[1])):
        cost += part_costs[item, part]
        absorb(factor, part_factors[item, part].T, 0, width, True)
    costs[item, helper] = cost
    for j in range(width):
        for k in range(width + 1):
            factors[item, helper, j, k] = factor[j, k]
