"""One step of Rodas5P, and the exact derivative of that step.

Rodas5P is an L-stable Rosenbrock method of order 5 with an embedded one of order 4 (Steinebach,
2023, BIT Numerical Mathematics 63). It needs no Newton iteration, so every lane does the same
work whether its equations are stiff or not. With J = ∂f/∂y at the start of the step, stage i is

    (I/(hγ) - J) kᵢ = f(t + αᵢh, Yᵢ) + Σ cᵢⱼkⱼ/h + γᵢh ∂f/∂t,      Yᵢ = y + Σ aᵢⱼkⱼ.

The new y is Y₈ + k₈, and k₈ is the estimate of the error.
"""

from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats
from swarm.formula.routine import Routine
from swarm.numerics.kernel import inline
from swarm.numerics.simd import LANES, larger, load, rows, spread, spread_row, store
from swarm.ode.routines import run
from swarm.ode.sparse import Factors, Sparse, add_product, factorise, solve

STAGES = 8


def _triangle(*lines: tuple[float, ...]) -> Floats:
    return np.array([[*line, *[0.0] * (STAGES - len(line))] for line in ((), *lines)])


# fmt: off
_LAST = (-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256,
         0.030198172008377946)
_A = _triangle(
    (3.0,),
    (2.849394379747939, 0.45842242204463923),
    (-6.954028509809101, 2.489845061869568, -10.358996098473584),
    (2.8029986275628964, 0.5072464736228206, -0.3988312541770524, -0.04721187230404641),
    _LAST,
    (*_LAST, 1.0),
    (*_LAST, 1.0, 1.0),
)
_C = _triangle(
    (-14.155112264123755,),
    (-17.97296035885952, -2.859693295451294),
    (147.12150275711716, -1.41221402718213, 71.68940251302358),
    (165.43517024871676, -0.4592823456491126, 42.90938336958603, -5.961986721573306),
    (24.854864614690072, -3.0009227002832186, 47.4931110020768, 5.5814197821558125,
     -0.6610691825249471),
    (30.91273214028599, -3.1208243349937974, 77.79954646070892, 34.28646028294783,
     -19.097331116725623, -28.087943162872662),
    (37.80277123390563, -3.2571969029072276, 112.26918849496327, 66.9347231244047,
     -40.06618937091002, -54.66780262877968, -9.48861652309627),
)
_ALPHA = np.array([0.0, 0.6358126895828704, 0.4095798393397535, 0.9769306725060716,
                   0.4288403609558664, 1.0, 1.0, 1.0])
_GAMMA = np.array([0.21193756319429014, -0.42387512638858027, -0.3384627126235924,
                   1.8046452872882734, 2.325825639765069, 0.0, 0.0, 0.0])
# fmt: on


class Stepper(NamedTuple):
    """Sixteen solutions, one in each lane. Every array has rows of sixteen."""

    rates: Routine
    """From the states, the time and the coefficients to f."""
    jacobian: Routine
    """From the same inputs to f, ∂f/∂t and the entries of J."""
    factors: Factors
    lu: Floats
    y: Floats
    time: Floats
    earliest: Floats
    latest: Floats
    """The formulas see no time outside these, so a switch at either end stays on one side."""
    h: Floats
    shift: Floats
    stages: Floats
    """Each stage's states and time."""
    k: Floats
    row: Floats

    @classmethod
    def of(cls, rates: Routine, jacobian: Routine, factors: Factors) -> "Stepper":
        n, lu = len(factors.ranks), rows(len(factors.columns))
        time, earliest, latest, h, shift = rows(5, 1)
        work = shift, rows(STAGES, n + 1), rows(STAGES, n), rows(n)
        return cls(rates, jacobian, factors, lu, rows(n), time, earliest, latest, h, *work)


class Tangents(NamedTuple):
    """What the derivative of a step needs. In its routines the lanes are one solution's stages,
    and in its other arrays they are sixteen of the variables."""

    slopes: Routine
    """From a stage's inputs to ∂f/∂(states, coefficients)."""
    slope_entries: Sparse
    curvatures: Routine
    """From the first stage's inputs and a direction to the change in those slopes along it."""
    curvature_entries: Sparse
    lu: Floats
    start: Floats
    stage: Floats
    k: Floats


@inline
def _begin_stage(stage: int, y: Floats, k: Floats, per_step: float, out: Floats) -> None:
    """Yᵢ into `out`, and Σ cᵢⱼkⱼ/h into the place of kᵢ."""
    n = k.shape[1]
    for i in range(n):
        state, carried = load(y, i), spread(0.0)
        for j in range(stage):
            earlier = load(k, j * n + i)
            state += _A[stage, j] * earlier
            carried += _C[stage, j] * earlier
        store(out, i, state)
        store(k, stage * n + i, carried * per_step)


@inline
def step(stepper: Stepper) -> None:
    """Work out every lane's stages for a step of `h`."""
    rates, jacobian, factors, lu, y, time, earliest, latest, _, shift, stages, k, row = stepper
    n, h, inputs = len(y), load(stepper.h, 0), rates.inputs
    per_step = 1.0 / h
    for stage in range(STAGES):
        _begin_stage(stage, y, k, per_step, inputs)
        now = larger(load(time, 0) + _ALPHA[stage] * h, load(earliest, 0))
        store(inputs, n, 0.0 - larger(0.0 - now, 0.0 - load(latest, 0)))
        for i in range(n + 1):
            store(stages, stage * (n + 1) + i, load(inputs, i))
        routine = rates if stage else jacobian
        run(routine)
        if stage == 0:
            store(shift, 0, per_step * (1 / _GAMMA[0]))
            factorise(factors, jacobian.outputs, shift, lu, row)
        x, ahead = k[stage], _GAMMA[stage] * h
        for i in range(n):
            drift = ahead * load(jacobian.outputs, n + i)
            store(x, i, load(x, i) + load(routine.outputs, i) + drift)
        solve(factors, lu, x)


@inline
def differentiate(stepper: Stepper, tangents: Tangents, lane: int, sensitivities: Floats) -> None:
    """Carry `sensitivities` through the step that `lane` has just taken.

    They have a row for each state, then for each coefficient, and a column for each variable, in
    blocks of sixteen. Differentiating a stage gives a linear system with the same matrix, so the
    result is the derivative of the numerical solution itself.
    """
    slopes, slope_entries, curvatures, curvature_entries, lu, start, moved, k = tangents
    n, h, known = len(stepper.y), stepper.h[0, lane], len(stepper.rates.inputs)
    for i in range(known):
        first = stepper.stages[0, i, lane] if i <= n else stepper.rates.inputs[i, lane]
        spread_row(slopes.inputs, i, first)
        spread_row(curvatures.inputs, i, first)
    for stage in range(STAGES):
        for i in range(n + 1):
            slopes.inputs[i, stage] = stepper.stages[stage, i, lane]
        for i in range(n):
            curvatures.inputs[known + i, stage] = stepper.k[stage, i, lane]
        curvatures.inputs[known + n, stage] = h * _GAMMA[stage]
    for routine in (slopes, curvatures):
        run(routine)
    for entry in range(len(lu)):
        store(lu, entry, spread(stepper.lu[entry, lane]))

    blocks = sensitivities.shape[1] // LANES
    for block in range(blocks):
        for i in range(len(sensitivities)):
            store(start, i, load(sensitivities, i * blocks + block))
            store(moved, i, load(start, i))
        for stage in range(STAGES):
            _begin_stage(stage, start, k, 1 / h, moved)
            add_product(slope_entries, slopes.outputs, stage, moved, k[stage])
            add_product(curvature_entries, curvatures.outputs, stage, start, k[stage])
            solve(stepper.factors, lu, k[stage])
        for i in range(n):
            store(sensitivities, i * blocks + block, load(moved, i) + load(k[STAGES - 1], i))


assert STAGES <= LANES  # `differentiate` puts a stage in each lane
