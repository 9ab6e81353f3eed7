"""Each optimiser's move, against its equations in plain NumPy given the same random numbers."""

import copy

import numpy as np
import pytest
from scipy import stats

from swarm.benchmarks import BENCHMARKS
from swarm.numerics.kernel import kernel
from swarm.numerics.random import Random, new_bulk, normal_pair, refill, take, uniform, uniform_pair
from swarm.optimizers import choose
from swarm.optimizers.base import Task
from swarm.optimizers.evolution.cma import CmaRun
from swarm.optimizers.papers.fgwo import DIVERSITY, ERROR
from swarm.optimizers.papers.fuzzy_inference import Output, infer, infer_type2, workspace
from swarm.optimizers.papers.random_walks import standard_reaches, walk_position
from swarm.search.loop import Search, Stop

D, N, S = 5, 30, 0.3
BOX = np.array([[-3.0, -2, -1, 1, -5], [2, 4, 1, 6, -1]])
LOW, HIGH = BOX[:, :, None]
TASK = Task(BOX, np.zeros(D), evaluations=500 * N)


def cost(x):
    return 1 + ((x - 0.5) ** 2).sum(axis=0)


@kernel
def _fill(stream, reaches, back, on, out):
    block = take(stream, out.shape[1])
    for i in range(out.shape[1]):
        out[0, i] = uniform(block, i)
        out[1, i], out[2, i] = uniform_pair(block, i)
        out[3, i], out[4, i] = normal_pair(block, i)
        out[5, i] = walk_position(reaches, back, on, block, i)


@kernel
def _refill(stream, bulk):
    refill(take(stream, bulk.size), bulk)


class Draws:
    """The numbers that an optimiser is about to draw, in any of their forms."""

    def __init__(self, random):
        self.stream = random.stream.copy()

    def forms(self, *shape, back=1.0, on=1.0):
        out = np.empty((6, int(np.prod(shape))))
        _fill(self.stream, standard_reaches(), back, on, out)
        return out.reshape(6, *shape)

    def bulk(self, rows, *shape):
        out = np.array([new_bulk(np.prod(shape))] * rows)
        for row in out:
            _refill(self.stream, row)
        return out[:, : np.prod(shape)].reshape(rows, *shape) / 2**32 + 0.5

    def one(self, *shape):
        return self.forms(*shape)[0]

    def two(self, *shape):
        return self.forms(*shape)[1:3]


def moved(name, **params):
    """After some iterations: the optimiser, its last points and their costs, the best points so
    far, its coming draws, and the batch that it then asks for."""
    method, settings = choose(name, {"population": N, **params})
    optimizer, seen = method(TASK, settings, Random(7)), []
    for _ in range(4):
        seen.append(optimizer.ask(0.0).copy())
        optimizer.tell(cost(seen[-1]))
    before, past = copy.deepcopy(optimizer), np.hstack(seen)
    best = past[:, np.argsort(cost(past), kind="stable")]
    x = seen[-1][:, :N]
    return before, x, cost(x), best, Draws(optimizer.random), optimizer.ask(S)


def check(asked, right):
    np.testing.assert_allclose(asked, np.clip(right, LOW, HIGH), rtol=1e-9, atol=1e-11)


def test_bulk_draws_are_uniform_and_independent_within_and_between_fills():
    draws = Draws(Random(1)).bulk(20_000, 64)
    assert stats.kstest(draws.ravel(), "uniform").pvalue > 1e-3
    for lag in (1, 2, 8, 30, 64, 1920):
        cells = np.histogram2d(draws.ravel()[lag:], draws.ravel()[:-lag], 64)[0]
        assert stats.chisquare(cells.ravel()).pvalue > 1e-4


def test_random():
    *_, draws, asked = moved("random")
    check(asked, LOW + draws.one(D, N) * (HIGH - LOW))


def test_pso():
    swarm, x, f, best, draws, asked = moved("pso")
    own = np.where(swarm.improved, x, swarm.personal_bests)
    assert np.allclose(cost(own), swarm.personal_costs)
    assert (swarm.personal_costs <= f).all()
    u1, u2 = draws.bulk(D, 2, N).swapaxes(0, 1)
    v = (0.9 - 0.5 * S) * swarm.velocities + 2 * u1 * (own - x) + 2 * u2 * (best[:, :1] - x)
    check(asked, x + np.clip(v, -0.2 * (HIGH - LOW), 0.2 * (HIGH - LOW)))


def wolves(x, best, draws, a=2 * (1 - S), c=2.0, *weights):
    (u1, u2), leaders = np.moveaxis(draws.bulk(D, 3, 2, N), 2, 0), best[:, :3, None]
    moves = leaders - a * (2 * u1 - 1) * abs(c * u2 * leaders - x[:, None])
    return np.average(moves, axis=1, weights=weights or None)


def test_gwo():
    _, x, _, best, draws, asked = moved("gwo")
    check(asked, wolves(x, best, draws))


def test_a_displaced_wolf_is_demoted():
    method, settings = choose("gwo", {"population": 3})
    pack = method(TASK, settings, Random(0))
    x = pack.ask(0.0)
    pack.tell(np.array([3.0, 2.0, 1.0]))
    np.testing.assert_array_equal(pack.leaders, x.T[::-1])


def memberships(output, first, second, size, points):
    """Mamdani: min for AND and for implication, then max."""

    def triangle(offset):
        return np.maximum(size - abs(offset), 0)

    places = np.linspace(0, output.levels + 1, points)
    fired = [
        np.minimum(min(triangle(2 * first - i), triangle(2 * second - j)), triangle(places - level))
        for (i, j), level in np.ndenumerate(np.broadcast_to(output.rules, (3, 3)))
    ]
    return np.linspace(output.low, output.high, points), np.max(fired, axis=0)


def centroid(output, first, second):
    places, membership = memberships(output, first, second, 1.0, 60_001)
    return np.average(places, weights=membership)


def type2_centroid(output, first, second):
    """Every switch point is tried."""
    (places, lower), (_, upper) = (memberships(output, first, second, s, 101) for s in (0.8, 1.0))
    before = np.tri(101, dtype=bool)
    left, right = np.where(before, upper, lower), np.where(before, lower, upper)
    return ((left @ places / left.sum(1)).min() + (right @ places / right.sum(1)).max()) / 2


@pytest.mark.parametrize("first", [0.0, 0.13, 0.5, 0.77, 1.0])
@pytest.mark.parametrize("second", [0.0, 0.31, 0.9])
def test_fuzzy_inference(first, second):
    output = Output(0.8, 2.2, 5, [[5, 4, 3], [4, 3, 2], [3, 2, 1]])
    for ours, right in ((infer, centroid), (infer_type2, type2_centroid)):
        answer = ours(output.packed(), first, second, workspace())
        assert answer == pytest.approx(right(output, first, second), abs=1e-6)


@pytest.mark.parametrize("name", ["div", "er", "ac", "mix", "weight", "type2"])
def test_fuzzy_wolves(name):
    pack, x, f, best, draws, asked = moved(f"fgwo-{name}")
    gaps = np.delete(np.linalg.norm(x - x[:, [f.argmin()]], axis=0), f.argmin())
    inputs = {key: (v.mean() - v.min()) / np.ptp(v) for key, v in ((DIVERSITY, gaps), (ERROR, f))}
    controls = [2 * (1 - S), 2, 1, 1, 1]
    for control, (source, output) in pack.chosen_rules().items():
        reduce = type2_centroid if name == "type2" else centroid
        controls[control] = reduce(output, S, inputs.get(source, 0.0))
    np.testing.assert_allclose(
        asked, np.clip(wolves(x, best, draws, *controls), LOW, HIGH), atol=1e-5
    )


@pytest.mark.parametrize(("name", "w"), [("woa", 1), ("iwoa", 1 - np.sin(np.pi * S / 2))])
def test_whales(name, w):
    _, x, _, best, draws, asked = moved(name)
    (u1, u2), (p, u3), other = draws.two(N), draws.two(N), (N * draws.one(N)).astype(int)
    a, turn, prey = 2 * (1 - S) * (2 * u1 - 1), 2 * u3 - 1, best[:, :1]
    guide = np.where((abs(a) >= 1) & (name == "woa"), x[:, other], prey)
    spiral = prey + w * abs(prey - x) * np.exp(turn) * np.cos(2 * np.pi * turn)
    right = np.where(p < 0.5, guide - w * a * abs(2 * u2 * guide - x), spiral)
    if name == "iwoa" and draws.one(1) < 0.5:
        right = np.hstack([right, prey + 0.5 * draws.one(D, 1) * prey])
    check(asked, right)


def test_soa():
    _, x, _, best, draws, asked = moved("soa", v=-0.3)
    (u1, u2), a, prey = draws.two(N), 2 * (1 - S), best[:, :1]
    k = 2 * np.pi * u2
    r = np.exp(-0.3 * k)
    check(asked, prey + abs(a * x + 2 * a * a * u1 * (prey - x)) * r**3 * np.cos(k) * np.sin(k) * k)


def roulette(f, draw):
    order = np.argsort(f, kind="stable")
    wheel = np.cumsum(1 / f[order])
    return order[np.searchsorted(wheel, draw * wheel[-1], side="right")]


def test_ga():
    _, x, f, _, draws, asked = moved("ga", mutation=0.5)
    children = [x[:, f.argmin()]]
    while len(children) < N:
        (mother, father), (chance, share) = x.T[roulette(f, draws.two(1)[:, 0])], draws.two(1)
        share = share if chance < 0.7 else 1
        children += [share * mother + (1 - share) * father, share * father + (1 - share) * mother]
    for child in children[1:N]:
        if draws.one(1) < 0.5:
            (gene, side), u = draws.two(1)[:, 0], draws.one(1)[0]
            j = int(gene * D)
            child[j] += (BOX[int(side < 0.5), j] - child[j]) * (1 - u ** ((1 - S) ** 2))
    check(asked, np.transpose(children[:N]))


@pytest.mark.parametrize("name", ["alo", "mgpalo"])
def test_ant_lions(name):
    colony, _, _, best, draws, asked = moved(name)
    lions, shrink = colony.antlions, 1 + 10**2 * S
    np.testing.assert_array_equal(lions[:, 0], best[:, 0])
    assert (np.diff(cost(lions)) >= 0).all()

    def walk(centre):
        signs, gamma = np.where(draws.two(N) < 0.5, 1, -1), 0.5 + draws.one(N)
        c, d = centre + signs[0] * LOW / shrink, centre + signs[1] * HIGH / shrink
        q = draws.forms(D, N, back=np.sqrt(500 * S), on=np.sqrt(500 * (1 - S)))[5]
        return c + (gamma if name == "mgpalo" else 1) * q * (d - c)

    chosen, elite = walk(lions[:, roulette(cost(lions), draws.one(N))]), walk(lions[:, :1])
    if name == "alo":
        np.testing.assert_array_equal(lions, best[:, :N])
        check(asked, (chosen + elite) / 2)
        return
    points = [(1 - S) * (chosen + walk(lions[:, [1]]) + walk(lions[:, [2]])) / 3 + S * elite]
    for x in lions.T[::-1][:9]:
        (g1, g2), other = draws.forms(1)[3:5], int(N * draws.one(1)[0])
        points.append(x + g1 * (lions[:, 0] - x) + g2 * (lions[:, other] - x))
    check(asked, np.column_stack(points))


@pytest.mark.parametrize("step", [50, 250, 480])
def test_a_drawn_walk_position_is_that_of_a_real_walk(step):
    walks = np.random.default_rng(0).choice([-1, 1], (4000, 501)).cumsum(axis=1)
    real = (walks[:, step] - walks.min(axis=1)) / np.ptp(walks, axis=1)
    drawn = Draws(Random(0)).forms(4000, back=np.sqrt(step), on=np.sqrt(500 - step))[5]
    assert stats.wasserstein_distance(real, drawn) < 0.015


def gravity(x, f, draws, g, heaviest):
    masses, pull = (f.max() - f) / (f.max() - f).sum(), 0
    for k in np.argsort(f, kind="stable")[:heaviest]:
        gaps = x[:, [k]] - x
        pull += g * draws.one(D, N) * masses[k] * gaps / (np.linalg.norm(gaps, axis=0) + 2.2e-16)
    return pull, masses


def test_gsa():
    swarm, x, f, _, draws, asked = moved("gsa", gravity=300)
    pull, _ = gravity(x, f, draws, 300 * np.exp(-20 * S), round(N * (2 + 98 * (1 - S)) / 100))
    u1, u2 = draws.two(D, N)
    x = x + u1 * swarm.velocities + pull
    check(asked, np.where((x < LOW) | (x > HIGH), LOW + u2 * (HIGH - LOW), x))


def test_bh_gsa():
    swarm, x, f, best, draws, asked = moved("bh-gsa")
    (pull, masses), hole = gravity(x, f, draws, 10 * np.exp(-0.5 * S), N), best[:, :1]
    w = np.where(f <= f.mean(), 0.1 + 0.5 * (f - f.min()) / (f.mean() - f.min()), 0.6)
    new = x + np.clip(w * swarm.velocities + pull, (LOW - HIGH) / 4, (HIGH - LOW) / 4)
    new += draws.one(N) * (hole - new)
    swallowed = (np.linalg.norm(x - hole, axis=0) < masses.max()) & (np.arange(N) != f.argmin())
    check(asked, np.where(swallowed, LOW + draws.one(D, N) * (HIGH - LOW), new))


def test_gfa():
    _, x, f, _, draws, asked = moved("gfa", absorption=0.15)
    centres = x[:, np.repeat(f.reshape(3, -1).argmin(axis=1) + np.arange(0, N, 10), 10)]
    distance = np.sqrt((((centres - x) / (HIGH - LOW)) ** 2).mean(axis=0))
    u1, u2 = draws.two(N)
    new = x + 0.0618 * np.where(u1 < 0.2 * (1 - distance), -u2, 1) * (centres - x)
    check(
        asked,
        np.where((distance > 0) & (distance < 0.15), LOW + draws.one(D, N) * (HIGH - LOW), new),
    )


def test_lshade():
    swarm, _, _, _, draws, asked = moved("lshade")
    size = round(N + (4 - N) * S)
    living = swarm.members[swarm.ranks[0, :size]]
    assert (np.diff(cost(living.T)) >= 0).all()
    donors = np.vstack([living, swarm.members[N:][: min(swarm.counts[1], size)]])
    (slots, u), noise = draws.two(size), draws.forms(size)[3]
    mean_f, mean_cr = swarm.memory[:2, (6 * slots).astype(int)]
    law = stats.cauchy(mean_f, 0.1)
    factors = np.minimum(law.ppf(law.cdf(0) + u * law.sf(0)), 0.7)
    for i, (x, f, rate) in enumerate(zip(living, factors, mean_cr + 0.1 * noise, strict=True)):
        *genes, u2, u3, u1, u4 = draws.bulk(1, D + 4)[0]
        r1 = np.delete(np.arange(size), i)[int((size - 1) * (1 - np.sqrt(1 - u2)))]
        r2 = np.delete(np.arange(len(donors)), [i, r1])[int(u3 * (len(donors) - 2))]
        elite = living[int(u1 * size * (0.25 - 0.125 * S))]
        v = x + 0.8 * f * (elite - x) + f * (living[r1] - donors[r2])
        v = np.where(v < BOX[0], (x + BOX[0]) / 2, np.where(v > BOX[1], (x + BOX[1]) / 2, v))
        crossed = (np.array(genes) < rate) | (np.arange(D) == int(u4 * D))
        np.testing.assert_allclose(asked[:, i], np.where(crossed, v, x), rtol=1e-9)


def test_lshade_shrinks_to_four():
    method, settings = choose("lshade", {})
    swarm, spent = method(Task(BOX, np.zeros(D), 5000), settings, Random(0)), 0
    while spent < 5000:
        x = swarm.ask(spent / 5000)
        swarm.tell(cost(x))
        spent += x.shape[1]
    assert x.shape[1] == 4


def test_cma_learns_the_inverse_hessian():
    random = np.random.default_rng(0)
    root = np.linalg.qr(random.normal(size=(D, D)))[0] * np.logspace(0, 3, D)
    run = CmaRun(
        Task(np.outer([-5.0, 5.0], np.ones(D)), np.zeros(D)), Random(0), np.ones(D), 0.1, 12
    )
    for _ in range(220):
        costs = ((root.T @ run.ask(0.0)) ** 2).sum(axis=0)
        run.tell(costs)
    assert costs.min() < 1e-12
    assert np.linalg.cond(root.T @ run.covariance @ root) < 20  # from a million


@pytest.mark.parametrize("name", ["pso", "gwo"])
@pytest.mark.parametrize(
    "stop", [{"evaluations": 7001}, {"iterations": 900, "evaluations": 10**5}, {"stall": 7}]
)
def test_a_swarm_run_in_one_kernel_is_the_swarm_that_is_asked_and_told(name, stop):
    def new_search():
        objective = BENCHMARKS["schwefel-2.26"].objective(D, shift=True)
        return Search(objective, *choose(name, {"population": N}), Stop(**stop), 3)

    whole, stepped = new_search().run(), new_search()
    while not stepped.stopped_by:
        stepped.tell(stepped.objective.function(stepped.ask()))
    for part in ("stopped_by", "iterations", "improved_at"):
        assert getattr(whole, part) == getattr(stepped, part)
    np.testing.assert_equal(vars(whole.incumbent), vars(stepped.incumbent))
