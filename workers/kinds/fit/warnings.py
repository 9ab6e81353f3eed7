"""Sentences on whatever makes a fit doubtful. Each names the variable, the group or the cause."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from swarm.arrays import Bools
from swarm.fitting import diagnostics
from swarm.fitting.fit import Fit
from swarm.fitting.goodness import Goodness
from swarm.fitting.uncertainty import Uncertainty
from workers.kinds.fit.compiling import Compiled
from workers.kinds.fit.naming import Naming

_MOST_NAMED = 8


@dataclass(frozen=True)
class Warnings:
    naming: Naming
    labels: np.ndarray | None = None

    def of_uncertainty(self, found: Uncertainty) -> Iterator[str]:
        by, (values, _, intervals) = found.model.coordinates, found.variables
        for side, word, bounds in ((-1, "lower", by.lower), (1, "upper", by.upper)):
            for name, element, where in list(self._flagged(found.sides == side))[:_MOST_NAMED]:
                yield (
                    f"{name} is at its {word} bound of {bounds[element]:g}{where}, so the best fit "
                    "may lie beyond it, and it has no standard error."
                )
        if (short := found.scatter.freedom <= 0).any():
            yield (
                f"There are no more readings than variables{self._among(short)}, so the fit says "
                "nothing about its own uncertainty."
            )
        judged = (~short).repeat(len(values) // len(short))[:, None] & (found.sides == 0)
        open_ends = np.isnan(intervals) & (judged & found.model.moving)[:, :, None]
        loose = found.covariance.undetermined & judged
        stepped = loose & found.optimum.kinked & ~open_ends.any(axis=2)
        for flags, sentence in (
            (
                stepped,
                "The fit has no slope in {}, so there is no standard error; any value within the "
                "interval fits about as well.",
            ),
            (
                (loose & ~stepped) | open_ends.all(axis=2),
                "The data do not determine {}: other values fit as well. Fix or tie a variable, "
                "or simplify the model.",
            ),
            (
                ~loose & (open_ends.sum(axis=2) == 1),
                "The data limit {} on one side only, so the standard error means little; see the "
                "interval.",
            ),
        ):
            if named := [name + where for name, _, where in self._flagged(flags)]:
                yield sentence.format(_listed(named))

    def of_curve(self, compiled: Compiled, fit: Fit, goodness: Goodness) -> Iterator[str]:
        problem, found = compiled.problem, fit.uncertainty
        yield from self._failed_groups(compiled)
        idle = problem.space.free & ~problem.used
        if named := [name for name, _, _ in self._flagged(idle[None], by_group=False)]:
            yield f"No formula uses {_listed(named)}, so the data do not determine it."
        yield from self._of_search(fit)
        if found is None:
            yield "There are too many variables for standard errors and intervals."
            return
        yield from self.of_uncertainty(found)
        if rival := diagnostics.rival(fit):
            values, differs = rival
            names = self.naming.elements()
            shown = [f"{names[k]} = {values[k]:.6g}" for k in np.flatnonzero(differs)]
            yield (
                f"Another optimum fits about as well, with {_listed(shown)}. The intervals do not "
                "cover it; bounds or more data can tell them apart."
            )
        yield from self._of_residuals(compiled, goodness, found)

    def _of_search(self, fit: Fit) -> Iterator[str]:
        problem, estimate, analysis = fit.problem, fit.estimate, fit.analysis
        if estimate.violation:
            yield "No point that was tried meets the constraints."
            return
        if problem.ties and problem.ties.binds(estimate.values, problem.starts.usual):
            yield (
                "An inequality holds the fit back. The intervals allow for it, but the standard "
                "errors do not."
            )
        if analysis and analysis.nearby_value is not None:
            yield (
                "The search ended short of an optimum: a descent from its best point reaches "
                f"{analysis.nearby_value:.6g}. The uncertainties are only rough."
            )
        elif analysis and not analysis.found.profiled:
            cause = (
                "The search may have ended short of an optimum, and the" if fit.halted else "The"
            )
            yield f"{cause} profiles were cut short, so some intervals are from standard errors."
        if not (fit.halted or estimate.settled.all()):
            where = self._among(estimate.settled == 0)
            yield (
                f"The fit was still improving slowly when it ended{where}; a variable may be "
                "running off to infinity."
            )
        elif fit.stopped_by == "evaluations" and not (fit.halted or fit.named):
            yield (
                "The search could not confirm this optimum, so there may be a better one. Give a "
                "guess, bounds or a larger budget under stop."
            )
        if (share := diagnostics.invalid_share(fit)) is not None:
            yield (
                f"The model overflowed or was undefined at {share:.0%} of the points tried, where "
                "a better fit may lie hidden. Narrow the bounds, or measure x from a nearer "
                "origin."
            )

    def _of_residuals(
        self, compiled: Compiled, goodness: Goodness, found: Uncertainty
    ) -> Iterator[str]:
        if (useless := diagnostics.no_better_than_mean(goodness, found)).any():
            yield f"The fit is no better than the mean of the readings{self._among(useless)}."
        elif (patterned := diagnostics.patterned(goodness, found)).any():
            yield (
                f"Neighbouring residuals are alike{self._among(patterned)}: the model misses "
                "something or the noise is correlated, and the uncertainties are then too small."
            )
        if ratio := diagnostics.excess_scatter(goodness, found):
            source = "error bars" if compiled.problem.known_errors else "distribution"
            yield (
                f"The readings scatter {ratio:.3g} times as much as their {source} would have it, "
                "so the uncertainties are too small."
            )
        if pair := diagnostics.unequal_noise(goodness):
            noisy, quiet = (compiled.names[target][0] for target in pair)
            yield (
                f"{noisy} scatters far more than {quiet}, yet their residuals count alike. For "
                "sound uncertainties give each its own noise under observe, as in normal(m, noise)."
            )

    def _failed_groups(self, compiled: Compiled) -> Iterator[str]:
        selection = compiled.selection
        if self.labels is None or len(self.naming.places) == len(self.labels):
            return
        reasons: dict[str, list[str]] = {}
        tried = set(selection.codes[selection.edges[:-1]].tolist())
        for code in np.setdiff1d(np.arange(len(self.labels)), self.naming.places).tolist():
            plain = (
                "the model is NaN or infinite at every point tried"
                if code in tried
                else "no row has a reading"
            )
            reasons.setdefault(selection.faults.get(code, plain), []).append(self.labels[code])
        for reason, labels in list(reasons.items())[:_MOST_NAMED]:
            yield f"No fit was made{_in_groups(labels)}: {reason}."
        if rest := [label for labels in list(reasons.values())[_MOST_NAMED:] for label in labels]:
            yield f"Nor was one made{_in_groups(rest)}."

    def _flagged(self, flags: Bools, by_group: bool = True) -> Iterator[tuple[str, int, str]]:
        """The name and place of each element with a flag, and words for the groups that have it."""
        names = self.naming.elements() if flags.any() else []
        for element in np.flatnonzero(flags.any(axis=0)).tolist():
            own = by_group and self.naming.each[element]
            yield names[element], element, self._among(flags[:, element]) if own else ""

    def _among(self, flags: Bools) -> str:
        if (
            self.labels is None
            or len(flags) != len(self.naming.places)
            or not self.naming.each.any()
        ):
            return ""
        return _in_groups(self.labels[self.naming.places[flags]].tolist())


def _in_groups(labels: list[str]) -> str:
    return f" in group{'s' * (len(labels) > 1)} {_listed(label[:40] for label in labels)}"


def _listed(words: Iterable[str]) -> str:
    names = list(words)
    if len(names) > _MOST_NAMED:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
