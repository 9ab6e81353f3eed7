"""Ensemble selection: weighing models by their predictions for rows that they were not trained on.

Caruana et al. 2004, doi:10.1145/1015330.1015432.
"""

import numpy as np

from swarm.arrays import Bools, Floats
from swarm.networks.heads import Head, Softmax, probabilities

_ROUNDS = 10


def temperature(head: Head, outputs: Floats, targets: Floats) -> float:
    """The factor that makes class scores the best log-odds; 1 for a regression."""
    if not isinstance(head, Softmax):
        return 1.0
    low, high, right = -3.0, 4.5, np.vdot(targets, outputs)
    for _ in range(8):  # the loss is convex in the factor, so bisect on its slope
        middle = (low + high) / 2
        rising = np.vdot(probabilities(np.exp(middle) * outputs), outputs) > right
        low, high = (low, middle) if rising else (middle, high)
    return float(np.exp((low + high) / 2))


def weigh(head: Head, outputs: list[Floats], targets: Floats, slack: float) -> Floats:
    """Shares that sum to 1, by adding whichever model helps the average most, again and again.

    Every model that is not `behind` the best by the `slack` starts with a vote. Chance may have
    ranked them, and unlike models make up for each other's rare large errors.
    """
    costs = [np.nan_to_num(head.costs(part, targets), nan=1e100) for part in outputs]
    counts: Floats = np.array(
        [float(not behind(own, min(costs, key=np.sum), slack)) for own in costs]
    )
    total = np.sum([part for part, vote in zip(outputs, counts, strict=True) if vote], axis=0)
    voters = int(counts.sum())
    best, least = counts / voters, head.total(total / voters, targets)
    for size in range(voters + 1, _ROUNDS + 1):
        losses = np.array([head.total((total + part) / size, targets) for part in outputs])
        choice = np.nan_to_num(losses, nan=np.inf).argmin()
        counts[choice] += 1
        total += outputs[choice]
        if losses[choice] < least:
            best, least = counts / size, losses[choice]
    return best


def useless(head: Head, outputs: list[Floats], targets: Floats) -> Bools:
    """Which models seem worse than the best, and also to spoil the blend if they join it."""
    shares, costs = weigh(head, outputs, targets, 1), [head.costs(x, targets) for x in outputs]
    blended, best = np.tensordot(shares, outputs, 1), min(costs, key=np.sum)
    without = head.costs(blended, targets)
    return np.array(
        [
            share < 0.15
            and lead(best, own) > 1.5
            and lead(without, head.costs(0.8 * blended + 0.2 * part, targets)) > 1
            for share, own, part in zip(shares, costs, outputs, strict=True)
        ]
    )


def behind(costs: Floats, best: Floats, ratio: float) -> bool:
    """Whether the rows' `costs` are `ratio` times the `best`, and beyond doubt above them."""
    return not (costs.sum() <= ratio * best.sum() or lead(best, costs) < 3)


def lead(costs: Floats, rival: Floats) -> float:
    """By how many standard errors the rows' `costs` are below the `rival`'s."""
    gains = rival - costs
    return float(gains.mean() * np.sqrt(len(gains)) / (gains.std() or 1.0))
