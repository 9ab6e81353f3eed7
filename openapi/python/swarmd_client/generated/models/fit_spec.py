from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.curve import Curve
    from ..models.dataset import Dataset
    from ..models.fit_spec_labels_type_0 import FitSpecLabelsType0
    from ..models.fit_spec_params import FitSpecParams
    from ..models.fit_spec_variables import FitSpecVariables
    from ..models.likelihood import Likelihood
    from ..models.ode_curve import OdeCurve
    from ..models.start import Start
    from ..models.stop import Stop


T = TypeVar("T", bound="FitSpec")


@_attrs_define
class FitSpec:
    """Find the variables that make a model match data. No starting guess is needed.

    Attributes:
        kind (Literal['fit']): The kind of job.
        objective (Curve | Likelihood | OdeCurve): What to fit: a curve, differential equations, or a filter's model.
        dataset (Dataset): An uploaded dataset by `id`, or its `columns` inline.
        seed (int | Unset): Makes the result repeatable. Drawn at random if left out.
        labels (FitSpecLabelsType0 | list[str] | Unset): Your own tags, by which the job list can be filtered.
        callback_url (None | str | Unset): Gets a signed POST when the job ends. Its host must be one that the operator
            has listed.
        algorithm (str | Unset): One of those that `GET /v1/algorithms` lists for this kind. Default: 'auto'.
        params (FitSpecParams | Unset): The algorithm's settings, checked against its schema.
        stop (Stop | Unset): When to stop. The first rule reached wins. With no `evaluations`, `iterations` or
            `seconds`,
            `auto` decides by itself, and any other optimiser gets 15,000 evaluations plus 5,000 for each
            variable, up to a million.
        variables (FitSpecVariables | Unset): What is searched, by the names that formulas use.
        constraints (list[str] | Unset): Comparisons that must hold, such as `x + y <= 1` or `sum(w) == 1`.
        start (None | Start | Unset): Points to try first, or an earlier job whose answer to try.
    """

    kind: Literal["fit"]
    objective: Curve | Likelihood | OdeCurve
    dataset: Dataset
    seed: int | Unset = UNSET
    labels: FitSpecLabelsType0 | list[str] | Unset = UNSET
    callback_url: None | str | Unset = UNSET
    algorithm: str | Unset = "auto"
    params: FitSpecParams | Unset = UNSET
    stop: Stop | Unset = UNSET
    variables: FitSpecVariables | Unset = UNSET
    constraints: list[str] | Unset = UNSET
    start: None | Start | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        from ..models.curve import Curve  # noqa: PLC0415
        from ..models.fit_spec_labels_type_0 import FitSpecLabelsType0  # noqa: PLC0415
        from ..models.ode_curve import OdeCurve  # noqa: PLC0415
        from ..models.start import Start  # noqa: PLC0415

        kind = self.kind

        objective: dict[str, Any]
        if isinstance(self.objective, OdeCurve):
            objective = self.objective.to_dict()
        elif isinstance(self.objective, Curve):
            objective = self.objective.to_dict()
        else:
            objective = self.objective.to_dict()

        dataset = self.dataset.to_dict()

        seed = self.seed

        labels: dict[str, Any] | list[str] | Unset
        if isinstance(self.labels, Unset):
            labels = UNSET
        elif isinstance(self.labels, FitSpecLabelsType0):
            labels = self.labels.to_dict()
        else:
            labels = self.labels

        callback_url: None | str | Unset
        if isinstance(self.callback_url, Unset):
            callback_url = UNSET
        else:
            callback_url = self.callback_url

        algorithm = self.algorithm

        params: dict[str, Any] | Unset = UNSET
        if not isinstance(self.params, Unset):
            params = self.params.to_dict()

        stop: dict[str, Any] | Unset = UNSET
        if not isinstance(self.stop, Unset):
            stop = self.stop.to_dict()

        variables: dict[str, Any] | Unset = UNSET
        if not isinstance(self.variables, Unset):
            variables = self.variables.to_dict()

        constraints: list[str] | Unset = UNSET
        if not isinstance(self.constraints, Unset):
            constraints = self.constraints

        start: dict[str, Any] | None | Unset
        if isinstance(self.start, Unset):
            start = UNSET
        elif isinstance(self.start, Start):
            start = self.start.to_dict()
        else:
            start = self.start

        field_dict: dict[str, Any] = {}

        field_dict.update({"kind": kind, "objective": objective, "dataset": dataset})
        if seed is not UNSET:
            field_dict["seed"] = seed
        if labels is not UNSET:
            field_dict["labels"] = labels
        if callback_url is not UNSET:
            field_dict["callback_url"] = callback_url
        if algorithm is not UNSET:
            field_dict["algorithm"] = algorithm
        if params is not UNSET:
            field_dict["params"] = params
        if stop is not UNSET:
            field_dict["stop"] = stop
        if variables is not UNSET:
            field_dict["variables"] = variables
        if constraints is not UNSET:
            field_dict["constraints"] = constraints
        if start is not UNSET:
            field_dict["start"] = start

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.curve import Curve  # noqa: PLC0415
        from ..models.dataset import Dataset  # noqa: PLC0415
        from ..models.fit_spec_labels_type_0 import FitSpecLabelsType0  # noqa: PLC0415
        from ..models.fit_spec_params import FitSpecParams  # noqa: PLC0415
        from ..models.fit_spec_variables import FitSpecVariables  # noqa: PLC0415
        from ..models.likelihood import Likelihood  # noqa: PLC0415
        from ..models.ode_curve import OdeCurve  # noqa: PLC0415
        from ..models.start import Start  # noqa: PLC0415
        from ..models.stop import Stop  # noqa: PLC0415

        d = dict(src_dict)
        kind = cast(Literal["fit"], d.pop("kind"))
        if kind != "fit":
            raise ValueError(f"kind must match const 'fit', got '{kind}'")

        def _parse_objective(data: object) -> Curve | Likelihood | OdeCurve:
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                objective_type_0 = OdeCurve.from_dict(data)

                return objective_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                objective_type_1 = Curve.from_dict(data)

                return objective_type_1
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            if not isinstance(data, dict):
                raise TypeError()
            objective_type_2 = Likelihood.from_dict(data)

            return objective_type_2

        objective = _parse_objective(d.pop("objective"))

        dataset = Dataset.from_dict(d.pop("dataset"))

        seed = d.pop("seed", UNSET)

        def _parse_labels(data: object) -> FitSpecLabelsType0 | list[str] | Unset:
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                labels_type_0 = FitSpecLabelsType0.from_dict(data)

                return labels_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            if not isinstance(data, list):
                raise TypeError()
            labels_type_1 = cast(list[str], data)

            return labels_type_1

        labels = _parse_labels(d.pop("labels", UNSET))

        def _parse_callback_url(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        callback_url = _parse_callback_url(d.pop("callback_url", UNSET))

        algorithm = d.pop("algorithm", UNSET)

        _params = d.pop("params", UNSET)
        params: FitSpecParams | Unset
        if isinstance(_params, Unset):
            params = UNSET
        else:
            params = FitSpecParams.from_dict(_params)

        _stop = d.pop("stop", UNSET)
        stop: Stop | Unset
        if isinstance(_stop, Unset):
            stop = UNSET
        else:
            stop = Stop.from_dict(_stop)

        _variables = d.pop("variables", UNSET)
        variables: FitSpecVariables | Unset
        if isinstance(_variables, Unset):
            variables = UNSET
        else:
            variables = FitSpecVariables.from_dict(_variables)

        constraints = cast(list[str], d.pop("constraints", UNSET))

        def _parse_start(data: object) -> None | Start | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                start_type_0 = Start.from_dict(data)

                return start_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | Start | Unset, data)

        start = _parse_start(d.pop("start", UNSET))

        fit_spec = cls(
            kind=kind,
            objective=objective,
            dataset=dataset,
            seed=seed,
            labels=labels,
            callback_url=callback_url,
            algorithm=algorithm,
            params=params,
            stop=stop,
            variables=variables,
            constraints=constraints,
            start=start,
        )

        return fit_spec
