"""Small work for each of the GPU's kernels. Each case returns arrays that any device must match."""

from functools import partial

import numpy as np

from harness.fits import prepared
from swarm.filters.engine import Plan
from swarm.filters.estimates import BOOTSTRAP
from swarm.filters.model import Model
from swarm.filters.particles import ParticleFilter
from swarm.filters.resampling import STRATIFIED, SYSTEMATIC
from swarm.filters.state_space import StateSpace
from swarm.formula.compiler import Compiler
from swarm.numerics.random import Random
from swarm.ode.equations import Equations
from swarm.ode.model import OdeModel
from swarm.ode.schedule import Schedule
from swarm.ode.solver import Request, Solver
from swarm.optimizers import choose
from swarm.search.loop import Search, Stop
from swarm.search.objective import Objective
from swarm.search.space import Space
from workers.kinds.fit.run import CurveFit


def search_of(formula, size, algorithm, population, iterations, data=None):
    space = Space.of_box(np.full(size, -2.0), np.full(size, 3.0))
    compiler = Compiler(space.shapes, data or {})
    objective = Objective.of_formulas(space, compiler, [compiler.scalar(formula)])
    method = choose(algorithm, {"population": population})
    return Search(objective, *method, Stop(evaluations=population * iterations - 1), 1)


def searched(*arguments):
    search = search_of(*arguments).run()
    return search.incumbent.best, *search.incumbent.history()


def curve_fit(objective, variables, columns):
    spec, context = prepared(objective, variables, columns)
    problem = CurveFit(spec, spec.objective, spec.dataset, context).problem
    return problem.model(problem.terms)


def three_gaussians(rows, count):
    """A fit's model, its columns, and points near its answer."""
    random, names = np.random.default_rng(0), "b m a1 c1 w1 a2 c2 w2 a3 c3 w3"
    truth, x = np.array([1, 0.1, 5, 2, 0.4, 3, 5, 0.7, 4, 8, 0.3]), np.linspace(0, 10, rows)
    peaks = sum(a * np.exp(-0.5 * ((x - c) / w) ** 2) for a, c, w in truth[2:].reshape(3, 3))
    y = random.normal(1 + 0.1 * x + peaks, 0.1)
    formula = "b + m*x" + "".join(f" + a{k}*exp(-0.5*((x - c{k})/w{k})^2)" for k in "123")
    model = curve_fit({"model": formula, "target": "y"}, names, {"x": x, "y": y})
    return model, x, y, truth * random.uniform(0.9, 1.1, (count, 11))


def fit_sums():
    random, counts = np.random.default_rng(0), [500, 5, 60]
    x, group = random.uniform(0, 4, sum(counts)), np.repeat([*"abc"], counts)
    y = 3 * np.exp(-x) + random.normal(0, 0.1, len(x))
    objective = {"model": "a*exp(-(k*x)^1.5) + b", "target": "y", "group": "g"}
    model = curve_fit(objective, "a k b", {"x": x, "y": y, "g": group})
    values, groups = random.uniform(1, 2, (1, 3, 3)), np.arange(3)[None]
    costs, factors = model.linearize(values, groups)
    return costs, model.costs(values, groups), factors.swapaxes(2, 3) @ factors


def solver_of(ode, variables, times, **fields):
    states = {name: {"initial": first, "rate": rate} for name, (first, rate) in ode.items()}
    equations = Equations(
        OdeModel.parse({"ode": states, **fields}), {}, dict.fromkeys(variables, ()), {}, None
    )
    return Solver(Schedule(equations, np.array(times, float), {}, np.array([0, len(times)])))


def solved(slopes, **fields):
    """The last point blows up."""
    ode = {"x": ("b", "(a - y)*x"), "y": (1, "(x - 2)*y + where(b > 5, 1e4*y^2, sin(time))")}
    solver, values = solver_of(ode, "ab", [0.2, 0.5], **fields), np.array([[1.5, 1, 2], [1, 2, 9]])
    request = Request(values, np.zeros(3, int), np.arange(2), np.arange(slopes), 1e-3)
    return solver.solve(request)[:2]


def bootstrap(state, observe, readings, count, resampler=SYSTEMATIC):
    model = Model(StateSpace.parse({"state": state, "observe": {"z": observe}}), ["z"])
    inputs = model.inputs({"z": np.array(readings, float)}, len(readings), 0)
    return ParticleFilter(model, Plan(BOOTSTRAP, resampler), count, Random(1)), inputs


def filtered(*arguments):
    particles, inputs = bootstrap(*arguments)
    estimates = particles.run(inputs)
    return estimates.states, estimates.ess, estimates.log_likelihood, particles.cloud.states


_WAVES = "sum((x - 1)^2 - 3*cos(5*x)) + max(abs(x[::-1] - mean(x)))"
_MOVING = {
    "x": {"initial": "normal(0, 1)", "next": "normal(x + v + cos(t), 0.3)"},
    "v": {"initial": "uniform(-1, 1)", "next": "normal(v, 0.1)"},
}
_COUNTS = {"n": {"initial": "poisson(20)", "next": "binomial(n, 0.8) + poisson(4)"}}
_DATA = {"t": np.linspace(0, 1, 300), "m": np.sin(np.arange(1600.0)).reshape(40, 40)}
_EVERY_KIND = (
    "x[floor(x[0])] + interp(x[1], [-1, 0, 1], [3, 5, 4]) + sqrt(x[2]) + tan(x[0] % 2)"
    " + sign(x[1])*round(x[2]) + sum(cumsum(x)*erf(x)) + log(x[1]^x[2]) + where(x[0] < x[1], 1, 2)"
    " + voigt(x[0], x[1], 1, x[2])"
)
CASES = {
    "pso": partial(searched, _WAVES, 40, "pso", 5, 4),
    "gwo": partial(searched, "sum((x - 1)^2)", 3, "gwo", 9, 6),
    "long data": partial(searched, "sum((x[0]*exp(x[1]*t) - t)^2)", 2, "lshade", 5, 2, _DATA),
    "matrix": partial(searched, "sum(abs(m @ (x - 1)))", 40, "ga", 4, 2, _DATA),
    "every kind of step": partial(searched, _EVERY_KIND, 3, "random", 16, 5),
    "fit": fit_sums,
    "equations": partial(solved, 0),
    "sensitivities": partial(solved, 2),
    "events": partial(solved, 2, events=[{"at": "a/4", "set": {"x": "x + a"}}]),
    "filter": partial(filtered, _MOVING, "normal(x, 0.2)", [0.5, np.nan, 40, 1], 40),
    "sampled filter": partial(filtered, _COUNTS, "normal(n, 1)", [22, 19], 20, STRATIFIED),
}
