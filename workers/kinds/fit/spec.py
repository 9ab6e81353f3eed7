"""The `fit` kind: calibrate variables against a dataset, by a curve's loss or a likelihood."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator

from swarm.errors import InputError
from swarm.search.space import Space
from workers.kinds.base import Context, Outcome, Report, Sources
from workers.kinds.fit.curve import Curve
from workers.kinds.fit.likelihood import Likelihood, LikelihoodFit
from workers.kinds.fit.ode import OdeCurve
from workers.kinds.fit.prediction import predict_curve
from workers.kinds.fit.report import FitResult
from workers.kinds.fit.run import CurveFit
from workers.kinds.shared.variables import VariablesSpec
from workers.tables.table import Dataset, Table


def _one_form(data: Any) -> Any:
    """Chosen here, so that an error speaks only of the form that was meant."""
    if isinstance(data, Curve | Likelihood):
        return data
    if isinstance(data, dict) and "ode" in data:
        return OdeCurve.model_validate(data)
    filtered = isinstance(data, dict) and "state" in data
    return (Likelihood if filtered else Curve).model_validate(data)


class FitSpec(VariablesSpec):
    """Find the variables that make a model match data. No starting guess is needed."""

    Result: ClassVar[type[Report]] = FitResult

    kind: Literal["fit"]
    """The kind of job."""
    objective: Annotated[OdeCurve | Curve | Likelihood, BeforeValidator(_one_form)]
    """What to fit: a curve, differential equations, or a filter's model."""
    dataset: Dataset
    """The readings to fit, and any other columns that the formulas use."""

    def resolve(self, sources: Sources) -> Self:
        fit = self._fit(sources)
        return self.model_copy(update=fit.defaults()).resolved_for(fit.space, sources)

    def run(self, context: Context) -> Outcome:
        return self._fit(context).run(context)

    def abilities(self) -> list[str]:
        return [] if isinstance(self.objective, Likelihood) else ["predict"]

    def predict(self, model: bytes, table: Table) -> Table:
        if isinstance(self.objective, Likelihood):
            raise InputError("to filter new rows, start a filter job or a stream from this job")
        return predict_curve(self.objective, Space(self.variables), model, table)

    @classmethod
    def warm_ups(cls) -> Iterable[dict[str, Any]]:
        yield {
            "kind": "fit",
            "objective": {"model": "a*x^b", "target": "y"},
            "variables": {"a": {}, "b": {}},
            "dataset": {"columns": {"x": [1, 2, 3], "y": [2, 4, 7]}},
        }
        yield {  # long enough for its rows to be summed in blocks
            "kind": "fit",
            "objective": {"model": "a*x^b", "target": "x"},
            "variables": {"a": {}, "b": {}},
            "dataset": {"columns": {"x": [*range(1, 30_000)]}},
        }
        yield {
            "kind": "fit",
            "objective": {"ode": {"x": {"initial": 1, "rate": "k*x"}}, "observe": {"y": "x"}},
            "variables": {"k": {}},
            "dataset": {"columns": {"time": [1, 2, 3], "y": [2, 4, 7]}},
            "stop": {"evaluations": 200},
        }

    def _fit(self, sources: Sources) -> CurveFit | LikelihoodFit:
        if isinstance(self.objective, Likelihood):
            return LikelihoodFit(self, self.objective, self.dataset, sources)
        return CurveFit(self, self.objective, self.dataset, sources)
