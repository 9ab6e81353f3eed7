"""Every plot, by what a job must have for it. A new one is a function and a line in `PLOTS`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from service.plots import (
    clusters,
    comparisons,
    filters,
    fits,
    models,
    points,
    searches,
    series,
    studies,
    trajectories,
)
from service.plots.subject import Plot, Subject
from service.plots.vega import chart
from workers.store.errors import NotFoundError

_POINT = "result.best spec.variables"
_TRACKED = "estimates spec.objective.state.x spec.objective.state.y"
_TRAINED = "predictions spec.objective.target"

PLOTS = [
    Plot("tour", "Tour", f"{_POINT} spec.objective", points.tour, when=points.has_tour),
    Plot("matrices", "Matrices", _POINT, points.matrices, when=points.has_matrix),
    Plot("pareto", "Pareto front", "pareto", searches.pareto, overlays=True),
    Plot("tradeoffs", "Trade-offs", "pareto", searches.tradeoffs),
    Plot("history", "History", "trials", studies.history),
    Plot("importance", "Which variables matter", "trials importance", studies.importance),
    Plot("surface", "The model's surface", "trials surface", studies.surface),
    Plot("slices", "Slices", "trials result.best", studies.slices, wide=True),
    Plot("parallel", "Parallel coordinates", "trials result.best", studies.parallel),
    Plot("fit", "Fit", "residuals", fits.fit),
    Plot("nyquist", "Complex plane", "residuals", fits.nyquist, when=fits.is_complex),
    Plot("trajectories", "Trajectories", "trajectories", trajectories.trajectories, wide=True),
    Plot("residuals", "Residuals", "residuals", fits.residuals),
    Plot("predicted", "Predicted against true", "residuals", models.predicted),
    Plot("predicted", "Predicted against true", _TRAINED, models.predicted, when=models.of_numbers),
    Plot("errors", "Errors", _TRAINED, models.errors, when=models.of_numbers),
    Plot("confusion", "Confusion matrix", "result.train", models.confusion, when=models.of_classes),
    Plot("importance", "Which inputs matter", "result.importance", models.importance),
    Plot("state", "State", "estimates", filters.state, overlays=True, wide=True),
    Plot("track", "Track", _TRACKED, filters.track),
    Plot("particles", "Particle cloud", "particles estimates", filters.particles),
    Plot("error", "Error", "result.rmse_by_state dataset", filters.error, overlays=True, wide=True),
    Plot(
        "ess",
        "Effective sample size",
        "estimates !result.exact",
        filters.ess,
        overlays=True,
        when=filters.has_varying_ess,
    ),
    Plot("doppler", "Doppler and time", "detections", series.doppler_time, wide=True),
    Plot("detections", "Detections", "detections", series.detections),
    Plot("forecast", "Forecast", "predictions result.series", series.forecast, wide=True),
    Plot(
        "spectrum", "Spectrum", "spectrum", series.spectrum, when=lambda x: not series.is_radar(x)
    ),
    Plot("spectrum", "Doppler spectrum", "spectrum", series.spectrum, when=series.is_radar),
    Plot("residuals", "Residuals", "predictions result.series", series.remainder),
    Plot("embedding", "Embedding by the C-C method", "embedding", series.embedding),
    Plot("clusters", "Clusters", "assignments result.centers dataset", clusters.clusters),
    Plot("sizes", "Cluster sizes", "result.sizes", clusters.sizes),
    Plot(
        "silhouettes",
        "Number of clusters",
        "result.clusters result.candidates",
        clusters.silhouettes,
    ),
    Plot("ranks", "Ranks", "result.ranks", comparisons.ranks),
    Plot("significance", "Significance", "tests result.ranks", comparisons.significance),
    Plot("boxes", "Box plots", "runs result.ranks", comparisons.boxes, wide=True),
    Plot("convergence", "Convergence", "curves result.ranks", comparisons.curves, wide=True),
    Plot("convergence", "Convergence", "history !trials", searches.convergence, overlays=True),
    Plot("variables", "Best point in its bounds", _POINT, points.variables, when=points.has_bounds),
]


def offered(subjects: Sequence[Subject]) -> dict[str, Plot]:
    """The plots that show all of `subjects` together, by name."""
    suiting = [{plot.name: plot for plot in PLOTS if plot.suits(subject)} for subject in subjects]
    return {
        name: plot
        for name, plot in suiting[0].items()
        if len(subjects) == 1 or all(name in own and own[name].overlays for own in suiting)
    }


def draw(name: str, subjects: Sequence[Subject], width: int) -> dict[str, Any]:
    """The plot as a Vega-Lite chart."""
    if name not in (plots := offered(subjects)):
        raise NotFoundError("plot", name, plots)
    with np.errstate(all="ignore"):
        return chart(plots[name].draw(*subjects), plots[name].title, width)
