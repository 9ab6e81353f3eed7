"""Sequential importance resampling (Gordon, Salmond and Smith 1993, doi:10.1049/ip-f-2.1993.0015).

At each row the engine resamples parents, proposes a child for each, weighs the children by the
reading, and summarises them. The particle filters differ only in their `Plan`.
"""

import math
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.filters.angles import join_turns
from swarm.filters.cloud import Cloud, exponentiate
from swarm.filters.estimates import BOOTSTRAP, IMPROVED_WHALES, WHALE_GUIDED, Estimates
from swarm.filters.guided import effective_parents, look_ahead, steer
from swarm.filters.noise import LATTICE_AXES, fill_lattice_normal, sample
from swarm.filters.resampling import SYSTEMATIC, rank, resample
from swarm.filters.summary import Histogram, summarize
from swarm.filters.whales import Whales
from swarm.formula.routine import Routine, evaluate, set_row
from swarm.numerics.fast_math import fill_noise
from swarm.numerics.kernel import call_first_field, inline, kernel
from swarm.numerics.random import Block, Stream, take


class Plan(NamedTuple):
    proposal: int
    resampler: int = SYSTEMATIC
    threshold: float = 0.5
    """Resample when the effective share of the particles is below this."""
    quasi_random: bool = False
    """With one state: resample in its order and draw from a lattice (sequential quasi-Monte
    Carlo; Gerber and Chopin 2015, doi:10.1111/rssb.12104)."""
    moves: int = 0
    """A swarm's iterations at each row."""
    temper: float = 1.0
    """Below 1, guided draws favour unlikely parents and modes, at a lower weight."""


class Routines(NamedTuple):
    """A model's transition, ready to run on a batch of particles."""

    move: Routine
    """From old states, normal noise and sampled numbers to the new states, their log likelihood,
    and two arguments for each sampled number."""
    guide: Routine
    """What the proposal's swarm evaluates, if it has one."""
    slopes: Routine
    """The derivatives of `guide`, from the same inputs."""
    samplers: Ints
    """The distribution of each number that no formula can draw."""
    passes: int
    """The rounds of sampling that it takes when one such number depends on another."""
    periods: Floats
    """Each state's full turn, or 0 if it is no angle."""
    swarm: int = 0
    """The address of the proposal's `find_modes` or `move_by_swarm`. By name, every filter would
    wait for both to be compiled."""


class Row(NamedTuple):
    """How one row's children are drawn and weighed."""

    observed: bool
    guided: bool
    inherits: bool
    """Whether a child takes its parent's weight."""
    offset: float
    """What is added to each log weight."""
    lattice: Block


class Workspace(NamedTuple):
    """Buffers that carry nothing from row to row."""

    parents: Ints
    order: Ints
    keys: Ints
    odds: Floats
    """Each particle's chance of being a parent, under the guided proposal."""
    modes: Floats
    point: Floats
    histogram: Histogram
    whales: Whales


@kernel
def advance(
    plan: Plan,
    model: Routines,
    values: Floats,
    old: Cloud,
    new: Cloud,
    work: Workspace,
    stream: Stream,
    out: Estimates,
) -> tuple[int, float, float, float]:
    """Take a row for each column of `values`, the two clouds changing places after each.

    Answers the number of rows taken, which falls short if no particle is valid, and the totals
    of the last cloud.
    """
    count = old.weights.size
    for row in range(out.ess.size):
        set_row(model.move, values, row)
        if plan.proposal != BOOTSTRAP:
            set_row(model.guide, values, row)
            set_row(model.slopes, values, row)
        observed, possible = values[0, row] > 0, True
        while True:
            new = _step(plan, model, observed, old, new, work, stream)
            if new.mass:
                break
            if not observed:
                return row, 0.0, 0.0, 0.0
            observed = possible = False  # no particle could give this reading, so pass over it

        method = plan.proposal if observed else BOOTSTRAP
        ess = effective_parents(work.parents, new) if method == WHALE_GUIDED else new.ess
        out.ess[row] = ess if possible else 0.0
        out.log_likelihood[row] = new.log_mass if possible else -math.inf
        out.particles[row], out.method[row] = count, method
        for s in range(out.states.shape[1]):
            summarize(new.states[s], new.weights, new.mass, work.histogram, out.states[row, s])
        old, new = new, old
    return out.ess.size, old.log_mass, old.mass, old.ess


@inline
def _step(
    plan: Plan, model: Routines, observed: bool, old: Cloud, new: Cloud, work: Workspace,
    stream: Stream,
) -> Cloud:  # fmt: skip
    """One row, from `old` into the buffers of `new`."""
    size, count = old.states.shape
    guided = observed and plan.proposal == WHALE_GUIDED
    if guided:
        seek_modes(plan, model, old, work, stream, 0, count)
        look_ahead(work.modes, work.point.size, old, plan.temper, new.log_weights, work.odds)
    resampled = _resample(plan, guided, old, new.weights, work, stream)

    # Plain resampling spends the parents' weights. Guided odds are divided out by `steer`.
    inherits = guided or not resampled
    offset = -(math.log(count) if resampled else 0.0) - (old.log_mass if inherits else 0.0)
    row = Row(observed, guided, inherits, offset, take(stream, LATTICE_AXES))
    propagate(plan, model, row, old, new, work, stream, 0, count)

    if observed and plan.proposal >= IMPROVED_WHALES:
        whales = plan.proposal == IMPROVED_WHALES
        call_first_field((model.swarm, whales, model.guide, plan.moves, stream, new, work.point))
    log_mass, mass, ess = exponentiate(new.log_weights, new.weights)
    for s in range(size if mass else 0):
        if model.periods[s]:
            join_turns(new.states[s], new.weights, mass, model.periods[s])
    return Cloud(new.states, new.log_weights, new.weights, log_mass, mass, ess)


@inline
def seek_modes(
    plan: Plan, model: Routines, old: Cloud, work: Workspace, stream: Stream, start: int, stop: int
) -> None:
    given = model.guide, model.slopes, old.states, plan.moves, stream, work.whales, work.modes
    call_first_field((model.swarm,) + given + (np.int64(start), stop))  # noqa: RUF005


@inline
def propagate(
    plan: Plan, model: Routines, row: Row, old: Cloud, new: Cloud, work: Workspace, stream: Stream,
    start: int, stop: int,
) -> None:  # fmt: skip
    """Draw and weigh the children from `start` up to `stop`, a batch at a time."""
    size, inputs = len(old.states), model.move.inputs
    noise, lanes = inputs[size : len(inputs) - model.samplers.size], inputs.shape[1]
    for first in range(start, stop, lanes):
        parents = work.parents[first : first + lanes]
        log_weights = new.log_weights[first : first + lanes]
        for s in range(size):
            gather(old.states[s], parents, inputs[s])
        for j in range(len(noise)):
            if plan.quasi_random and j < LATTICE_AXES:
                fill_lattice_normal(row.lattice, j, first, noise[j])
            else:
                fill_noise(stream, noise[j])
        if row.inherits:
            gather(old.log_weights, parents, log_weights)
        if row.guided:
            steer(work.modes, parents, work.odds, stream, noise, work.point, log_weights)
        _propose(model, size)
        _weigh(model.move.outputs, row, new.states, first, log_weights)


def draws_of_batch(plan: Plan, model: Routines, row: Row, size: int) -> int:
    """How many random numbers `propagate` takes for each batch."""
    height, lanes = model.move.inputs.shape
    noises = height - size - model.samplers.size - LATTICE_AXES * plan.quasi_random
    return int(max(noises, 0) * (lanes // 2) + 2 * row.guided)


@inline
def _resample(
    plan: Plan, guided: bool, old: Cloud, spare: Floats, work: Workspace, stream: Stream
) -> bool:
    """Fill `work.parents`. False if the weights are so even that each particle is its own."""
    parents = work.parents
    if not (guided or plan.quasi_random or old.ess < plan.threshold * parents.size):
        count_up(0, parents.size, parents)
        return False
    weights, mass = (work.odds, 1.0) if guided else (old.weights, old.mass)
    if plan.quasi_random:
        rank(old.states[0], weights, work.order, work.keys)
        gather(weights, work.order, spare)
        weights = spare
    resample(plan.resampler, weights, mass, stream, parents)
    if plan.quasi_random:
        gather(work.order, parents, parents)
    return True


@inline
def count_up(start: int, stop: int, out: Ints) -> None:
    for i in range(start, stop):
        out[np.uint64(i)] = i


@inline
def _propose(model: Routines, size: int) -> None:
    """Move a batch by the model's own formulas."""
    move, sampled = model.move, model.samplers.size
    evaluate(move)
    for _ in range(model.passes):
        for k in range(sampled):  # their noise comes last, as they do
            a, b = move.outputs[size + 1 + k], move.outputs[size + 1 + sampled + k]
            row = len(move.inputs) - sampled + k
            sample(model.samplers[k], a, b, move.inputs[row - sampled], move.inputs[row])
        evaluate(move)


@inline
def _weigh(outputs: Floats, row: Row, states: Floats, first: int, log_weights: Floats) -> None:
    """Store a batch's states and log weights. A particle that is not finite gets no weight."""
    likelihoods, (observed, _, inherits, offset, _) = outputs[len(states)], row
    for s in range(len(states)):
        source, target = outputs[s], states[s, first:]
        for i in range(log_weights.size):
            value, before, likelihood = source[i], log_weights[i], likelihoods[i]
            log_weight = offset + (before if inherits else 0.0) + (likelihood if observed else 0.0)
            valid = (log_weight < math.inf) & (abs(value) < math.inf)
            target[i], log_weights[i] = value, log_weight if valid else -math.inf
        offset, inherits, observed = 0.0, True, False


@inline
def gather(source: Floats | Ints, indices: Ints, out: Floats | Ints) -> None:
    for i in range(indices.size):
        out[i] = source[np.uint64(indices[i])]
