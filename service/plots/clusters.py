"""Plots of a clustering."""

import numpy as np

from service.plots.figure import GREY, INK, PALETTE, Axis, Figure, Layer, Panel
from service.plots.subject import DATASET, Subject
from service.plots.thinning import sample
from swarm.arrays import Floats, Ints
from workers.tables.roles import measured

_MOST_NAMED, _MOST_CENTERS, _MOST_BARS = 12, 200, 30
_MOST_ROWS, _MOST_FEATURES = 3_000, 500


def clusters(subject: Subject) -> Figure:
    """The rows and centres, on two principal components if there are more features."""
    features, data = subject.result["features"][:_MOST_FEATURES], subject.table(DATASET)
    assigned = subject.table("assignments")["cluster"]
    rows = sample(len(assigned), _MOST_ROWS)
    points = np.array([measured(data, name, [], lenient=True)[rows] for name in features]).T
    centers = np.array(subject.result["centers"], float)[:, : len(features)]
    notes = [f"A sample of {len(rows):,} of {len(assigned):,} rows."] * (len(rows) < len(assigned))
    assigned = assigned[rows]
    if len(features) == 1:
        points = np.column_stack([points, assigned])
        centers = np.column_stack([centers, np.arange(len(centers))])
        titles = [features[0], "cluster"]
    elif len(features) == 2:
        titles = features
    else:
        standardize = bool(subject.get("spec.objective.standardize"))
        points, centers, shares = _projected(points, centers, standardize)
        titles = [f"component {k} ({share:.0%} of variance)" for k, share in enumerate(shares, 1)]
        notes.append(f"{len(features):,} features on their two principal components.")
    named = _largest(subject, _MOST_NAMED)
    rest = points[~np.isin(assigned, named) & ~np.isnan(assigned)]
    layers = [Layer("dots", rest[:, 0], rest[:, 1], "smaller clusters", GREY)] * bool(len(rest))
    for cluster, color in zip(named, PALETTE, strict=False):
        x, y = points[assigned == cluster].T
        layers.append(Layer("dots", x, y, _name(subject, cluster), color))
    x, y = centers[_largest(subject, _MOST_CENTERS)].T
    layers.append(Layer("crosses", x, y, "centre", INK))
    return Figure([Panel(Axis(titles[0]), Axis(titles[1]), layers)], " ".join(notes))


def sizes(subject: Subject) -> Figure:
    """How many rows each cluster has."""
    counts, shown = np.array(subject.result["sizes"]), _largest(subject, _MOST_BARS)
    colors = dict(zip(_largest(subject, _MOST_NAMED), PALETTE, strict=False))
    layers = [
        Layer("bars", 0, place, color=colors.get(c, GREY), x2=counts[c], hint=f"{counts[c]:,} rows")
        for place, c in enumerate(shown)
    ]
    names = [_name(subject, cluster) for cluster in shown]
    panel = Panel(Axis("rows"), Axis(categories=names), layers)
    return Figure([panel], omitted=len(counts) - len(shown))


def silhouettes(subject: Subject) -> Figure:
    """How well each number of clusters did, where the job chose it."""
    x, y = np.array([[c["clusters"], c["silhouette"]] for c in subject.result["candidates"]]).T
    chosen = x == subject.result["clusters"]
    layers = [Layer("line", x, y, "tried"), Layer("dots", x[chosen], y[chosen], "chosen", INK)]
    note = "Near 1, clusters are tight and far apart. Below 0.25, there are no clear ones."
    return Figure([Panel(Axis("clusters"), Axis("silhouette"), layers)], note)


def _largest(subject: Subject, most: int) -> Ints:
    return np.sort(np.argsort(-np.array(subject.result["sizes"]), kind="stable")[:most])


def _name(subject: Subject, cluster: int) -> str:
    matching = subject.result.get("matching")
    if not matching or (label := matching[cluster]) is None:
        return f"cluster {cluster}"
    return f"cluster {cluster}: {label if isinstance(label, str) else format(label, 'g')}"


def _projected(points: Floats, centers: Floats, standardize: bool) -> tuple[Floats, Floats, Floats]:
    """Points and centres on the first two principal components, and those components' shares."""
    known = np.ma.masked_invalid(points)
    mean = known.mean(axis=0).filled(0)
    spread = known.std(axis=0).filled(0) if standardize else np.abs(known - mean).max()
    scale = np.where(spread > 0, spread, 1)
    scaled = np.nan_to_num((points - mean) / scale)
    variances, directions = np.linalg.eigh(scaled.T @ scaled)
    plane = directions[:, :-3:-1] * (1 if standardize else scale)
    shares = variances[:-3:-1].clip(0) / (variances.sum() or 1)
    return scaled @ plane, (centers - mean) / scale @ plane, shares
