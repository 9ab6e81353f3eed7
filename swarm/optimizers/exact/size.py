"""Whether a problem is small enough for SCIP, and its numbers tame enough to trust its proofs."""

import numpy as np

from swarm.formula.intervals import Intervals
from swarm.formula.machine import Op
from swarm.formula.structure import LINEAR_OPS, ancestors
from swarm.search.nonlinear_program import NonlinearProgram

JUMPS = (Op.LESS, Op.LESS_EQUAL, Op.EQUAL, Op.SIGN, Op.FLOOR, Op.ROUND)
_MOST_TERMS = 500_000
_MOST_DEPTH = 400
_FEW_LEVELS = 40
_MOST_CURVED = 1_500  # beyond this, the first node alone can take minutes


def suits_engine(program: NonlinearProgram, timed: bool) -> bool:
    """SCIP takes expressions as trees, in which a value that is used twice is written twice."""
    graph, curved = program.graph, 0
    terms: dict[int, float] = {}
    depth: dict[int, int] = {}
    for number in ancestors(graph, program.blocks):
        step = graph.steps[number]
        varying = [x for x in step.operands if terms[x.step]]
        spread = max([x.size / step.size for x in varying] + [1])
        if step.op == Op.MATRIX:
            spread = np.count_nonzero(graph.constants[step.immediate]) / step.size
        spread = step.size / 2 if step.op == Op.CUMSUM else spread
        terms[number] = spread * sum(terms[x.step] for x in varying) + (step.op == Op.LOAD)
        if step.op == Op.COPY and varying:
            terms[number] /= len(varying)
        scaling = step.op in (Op.MULTIPLY, Op.DIVIDE) and varying == [step.operands[0]]
        scaling |= step.op == Op.MULTIPLY and len(varying) == 1
        bends = bool(varying) and not (scaling or step.op in LINEAR_OPS or step.op == Op.LOOKUP)
        curved += step.size * bends
        depth[number] = bends + max((depth[x.step] for x in varying), default=0)
    total = sum(x.size * terms[x.step] for x in program.blocks if not isinstance(x, np.ndarray))
    deep = max(depth.values(), default=0) > _MOST_DEPTH
    # Annealing is far better at an ordering, unless the problem is linear in its places.
    most = 0 if program.space.permutations else _MOST_CURVED * (10 if timed else 1)
    return total <= _MOST_TERMS and curved <= most and not deep


def has_jumps(program: NonlinearProgram) -> bool:
    steps = program.graph.steps
    return any(steps[number].op in JUMPS for number in ancestors(program.graph, program.blocks))


def separable(program: NonlinearProgram) -> bool:
    """Whether each curved term has just one variable, a discrete one with few levels. The problem
    is then linear in indicators of those levels, which SCIP bounds far more tightly."""
    space = program.space
    if program.degree <= 1 or not space.discrete.any() or program.work == np.inf:
        return False
    rows, levels = program.hessian.rows, np.full(program.size, np.inf)
    levels[: space.size] = np.where(space.adjustable, np.inf, np.ptp(space.limits, axis=0) + 1)
    few = (levels[rows] <= _FEW_LEVELS).all() and levels[rows].sum() <= 10_000
    return bool(len(rows) and few and (rows == program.hessian.columns).all())


def trustworthy(program: NonlinearProgram) -> bool:
    return _well_scaled(program) and not (_bottomless(program) or _underflows(program))


def _underflows(program: NonlinearProgram) -> bool:
    """Whether an exponential may be subnormal, as in a narrow peak's tail. SCIP then cuts off valid
    points of a product that it is in."""
    steps = [program.graph.steps[number] for number in ancestors(program.graph, program.blocks)]
    powers = [step.operands[0] for step in steps if step.op == Op.EXP]
    intervals = Intervals(program.graph, powers, program.limits)
    return any(((low < -700) & (low > -np.inf)).any() for low, _ in map(intervals, powers))


def _bottomless(program: NonlinearProgram) -> bool:
    """Whether the cost may fall without limit at a pole. SCIP keeps clear of poles, and so proves
    too much there."""
    if program.least_cost > -np.inf:
        return False
    steps = [program.graph.steps[number] for number in ancestors(program.graph, program.costs)]
    poles = [
        step.operands[-1] for step in steps if step.op in (Op.LOG, Op.LOG2, Op.LOG10, Op.DIVIDE)
    ]
    intervals = Intervals(program.graph, poles, program.limits)
    return any(((low <= 0) & (high >= 0)).any() for low, high in map(intervals, poles))


def _well_scaled(program: NonlinearProgram) -> bool:
    """SCIP takes a factor below 1e-9 for 0, and a variable that narrow for a constant."""
    graph, (low, high) = program.graph, program.limits
    factors = [np.abs(np.append(program.space.guess, (high - low)[program.real] / 1e4))]
    for number in ancestors(graph, program.blocks):
        step = graph.steps[number]
        factors.append(np.abs([operand.scale for operand in step.operands]))
        if step.op in (Op.CONSTANT, Op.FILL, Op.MATRIX, Op.LOOKUP):
            factors.append(abs(graph.constants[step.immediate]).max(keepdims=True).ravel())
    sizes = np.concatenate(factors)
    return not ((sizes > 0) & (sizes < 1e-9) | (sizes > 1e15) & (sizes < 1e25)).any()
