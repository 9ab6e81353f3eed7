"""Finding the periods with which a series repeats, from its periodogram."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats

_USUAL = {12: 5.0, 7: 2.0, 4: 2.0, 24: 1.0, 5: 0.2, 52: 0.2, 48: 0.2, 168: 0.2, 365.25: 0.2}
"""For a series without dates, the prior odds of the periods that calendars give rise to."""
_EXPECTED = 30.0
_CLEAR = 5.0
"""The log odds above which a period is reported."""
_LEAST_CYCLES = 1.9
_ALL_HARMONICS = 12
_MOST_HARMONICS = 30
_STRENGTHS = np.array([0.0, 1.0, 5.0, 30.0, 1000.0])[:, None]
"""A harmonic's power over the noise's at its frequency is taken to be one of these."""


class Seasons(NamedTuple):
    periods: list[float]
    """In rows, the clearest first."""
    frequencies: Floats
    """In cycles per row: the harmonics of those periods, and of one that may be there."""


def find(
    series: Floats, expected: Sequence[float] = (), given: Sequence[float] | None = None
) -> Seasons:
    """Up to two periods, unless they are `given`. Those `expected` need little evidence."""
    evidence, rows = _evidence(series), len(series)
    odds = _prior_odds(evidence, rows, expected) if given is None else dict.fromkeys(given, 1e99)
    periods: list[float] = []
    frequencies = np.zeros(0)
    for _ in range(2 if given is None else len(given)):
        options = {period: _harmonics(period, evidence, frequencies, rows) for period in odds}
        scores = {period: options[period][0] + math.log(odds[period]) for period in odds}
        if not scores or scores[best := max(scores, key=scores.__getitem__)] < _CLEAR:
            break
        # A week's harmonics include a day's, so a week needs evidence from its others.
        for part in sorted(expected or _USUAL, reverse=True) if given is None else ():
            within = 7 <= part < best and not best % part and scores.get(part, 0) >= _CLEAR
            if within and _harmonics(best, evidence, options[part][1], rows)[0] < _CLEAR:
                best = part
        periods.append(float(best))
        frequencies = np.r_[frequencies, options[best][1]]
        del odds[best]
        if given is None:  # a season that drifts leaks into the frequencies beside its own
            odds = {p: x for p, x in odds.items() if p in expected or _nested(p, best)}
    # A model shrinks a doubtful season towards nothing, so the likeliest one does little harm.
    if not periods and odds:
        score, harmonics = _harmonics(max(odds, key=odds.__getitem__), evidence, frequencies, rows)
        frequencies = harmonics if score > -_CLEAR else frequencies
    return Seasons(periods, frequencies)


def waves(frequencies: Floats, first: int, rows: int) -> Floats:
    """The cosine of each frequency and then the sine, for rows counted from `first`."""
    angles = 2 * np.pi * np.outer(first + np.arange(rows), frequencies)
    return np.hstack([np.cos(angles), np.sin(angles)])


def _prior_odds(evidence: Floats, rows: int, expected: Sequence[float]) -> dict[float, float]:
    """The periods to try: whole numbers, the periodogram's highest peak, and the calendar's."""
    odds = {float(period): 0.05 / period for period in range(2, min(rows // 3 + 1, 400))}
    cells = 2 * (len(evidence) - 1)
    if (slowest := math.ceil(4 * cells / rows)) < len(evidence):
        odds.setdefault(cells / (slowest + int(evidence[slowest:].argmax())), 0.01 / rows)
    usual = dict.fromkeys(expected, _EXPECTED) if expected else _USUAL
    return odds | {period: x for period, x in usual.items() if rows >= _LEAST_CYCLES * period}


def _nested(period: float, other: float) -> bool:
    """Whether two periods are of those that calendars nest, as hours do in days and weeks."""
    short, long = sorted((period, other))
    return long == 7 * short or (short, long) == (7, 365.25)


def _harmonics(period: float, evidence: Floats, taken: Floats, rows: int) -> tuple[float, Floats]:
    """The evidence for a period, and its harmonics that are not `taken`. A long period keeps only
    as many as make the evidence greatest."""
    harmonics = np.arange(1, min(period // 2, 2 * _MOST_HARMONICS) + 1) / period
    new = (np.abs(harmonics[:, None] - taken) > 1.8 / rows).all(axis=1)
    harmonics = harmonics[new][: max(_MOST_HARMONICS - len(taken), _ALL_HARMONICS)]
    if not len(harmonics):
        return -10.0, harmonics
    totals = evidence[np.rint(harmonics * 2 * (len(evidence) - 1)).astype(int)].cumsum()
    count = len(harmonics) if period // 2 <= _ALL_HARMONICS else int(totals.argmax()) + 1
    return float(totals[count - 1]), harmonics[:count]


def _evidence(series: Floats) -> Floats:
    """On a fine grid of frequencies from 0 to 1/2, the log Bayes factor for a steady wave there.

    The noise's power is the running median of the periodogram, which the peaks barely move; or what
    leaks from a peak nearby, if that is more.
    """
    from scipy.ndimage import convolve1d, median_filter

    known = np.flatnonzero(~np.isnan(series))
    values = np.log(series[known]) if series[known].min() > 0 else series[known]
    steps = np.diff(np.interp(np.arange(len(series)), known, values))
    steps -= np.median(steps)
    limit = 2 * np.sort(np.abs(steps))[-3:][0]  # so that one jump does not drown the rest
    steps = np.clip(steps, -limit, limit)
    fine = 16
    power = np.square(np.abs(np.fft.rfft(steps - steps.mean(), 2 * fine * (len(series) // 2))))
    width = int(np.clip(len(series) // 4, 9, 41))
    coarse, apart = power[:: fine // 2], np.abs(np.arange(-80, 81) / 2)
    leaked = convolve1d(
        coarse, 0.5 * (apart > 1) / (np.pi * np.maximum(apart, 1)) ** 2, mode="mirror"
    )
    coarse = np.maximum(median_filter(coarse, 2 * width + 1, mode="mirror") / math.log(2), leaked)
    noise = np.interp(np.arange(len(power)) / (fine // 2), np.arange(len(coarse)), coarse)
    ratios = power / np.maximum(noise, 1e-12 * power.max() + 1e-300)
    # Student's t in place of the normal distribution, since the noise's power is an estimate.
    logs = -np.log1p(_STRENGTHS) - (width + 1) * np.log1p(ratios / (1 + _STRENGTHS) / width)
    evidence: Floats = np.logaddexp.reduce(logs - logs[0], axis=0) - math.log(len(logs))
    return evidence
