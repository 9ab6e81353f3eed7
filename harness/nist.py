"""NIST's 27 nonlinear regressions (StRD), with their starts and certified answers."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

FORMS = ("start 1", "start 2", "bounds", "symmetric bounds", "nothing")


class Certified(NamedTuple):
    name: str
    objective: dict
    columns: dict
    starts: dict
    """For each variable, its two starts and its certified value."""
    rss: float
    standard_errors: list[float]

    def spec(self, form):
        """A fit that is given one of `FORMS`. Bounds owe nothing to the certified values: they
        reach ten times the larger of a variable's two starts, from 0 or to both sides."""
        variables = {}
        for name, numbers in self.starts.items():
            far = 10 * max(numbers[:2], key=abs)
            variables[name] = {
                "start 1": {"guess": numbers[0]},
                "start 2": {"guess": numbers[1]},
                "bounds": {"low": min(far, 0), "high": max(far, 0)},
                "symmetric bounds": {"low": -abs(far), "high": abs(far)},
                "nothing": {},
            }[form]
        fields = {"objective": self.objective, "variables": variables}
        return {"kind": "fit", **fields, "dataset": {"columns": self.columns}}

    def reachable(self, form):
        """Whether the form's bounds hold the certified values. ENSO's starts have wrong signs."""
        pairs = zip(self.spec(form)["variables"].values(), self.starts.values(), strict=True)
        return all(v.get("low", x) <= x <= v.get("high", x) for v, (*_, x) in pairs)

    def solved_by(self, value):
        return abs(value - self.rss) <= max(1e-6 * self.rss, 1e-20)

    def error_mismatch(self, found):
        """The worst relative gap in standard errors, sorted since like terms may swap places."""
        pairs = zip(sorted(found.values()), sorted(self.standard_errors), strict=True)
        return np.max([abs(ours / theirs - 1) for ours, theirs in pairs])


def regressions(folder: Path):
    return [_read(path) for path in sorted(folder.glob("*.dat"))]


def _read(path):
    text = path.read_text()
    target, model = re.search(r"^\s*(y|log\[y\])\s*=(.*?)\+\s+e\s*$", text, re.M | re.S).groups()
    starts, errors = {}, []
    for name, numbers in re.findall(r"^\s*(b\d+)\s*=((?:\s+\S+){4})\s*$", text, re.M):
        *starts[name], error = map(float, numbers.split())
        errors.append(error)
    names, *rows = (line.split() for line in text.split("Data:")[-1].strip().splitlines())
    columns = dict(zip(names, np.array(rows, float).T.tolist(), strict=True))
    brackets = str.maketrans("[]", "()")
    objective = {
        "model": " ".join(model.translate(brackets).split()),
        "target": target.translate(brackets),
    }
    rss = float(re.search(r"Residual Sum of Squares:\s*(\S+)", text)[1])
    return Certified(path.stem, objective, columns, starts, rss, errors)
