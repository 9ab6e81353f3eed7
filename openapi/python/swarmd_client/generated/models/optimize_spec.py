from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.dataset import Dataset
    from ..models.goal import Goal
    from ..models.ode_goal import OdeGoal
    from ..models.optimize_spec_labels_type_0 import OptimizeSpecLabelsType0
    from ..models.optimize_spec_params import OptimizeSpecParams
    from ..models.optimize_spec_variables import OptimizeSpecVariables
    from ..models.start import Start
    from ..models.stop import Stop


T = TypeVar("T", bound="OptimizeSpec")


@_attrs_define
class OptimizeSpec:
    """Find the point where a formula is least or greatest, or the best trade-offs of several.

    Attributes:
        kind (Literal['optimize']): The kind of job.
        objective (Goal | list[Goal | OdeGoal] | OdeGoal): What to optimise; a list of formulas gives a Pareto front.
        seed (int | Unset): Makes the result repeatable. Drawn at random if left out.
        labels (list[str] | OptimizeSpecLabelsType0 | Unset): Your own tags, by which the job list can be filtered.
        callback_url (None | str | Unset): Gets a signed POST when the job ends. Its host must be one that the operator
            has listed.
        algorithm (str | Unset): One of those that `GET /v1/algorithms` lists for this kind. Default: 'auto'.
        params (OptimizeSpecParams | Unset): The algorithm's settings, checked against its schema.
        stop (Stop | Unset): When to stop. The first rule reached wins. With no `evaluations`, `iterations` or
            `seconds`,
            `auto` decides by itself, and any other optimiser gets 15,000 evaluations plus 5,000 for each
            variable, up to a million.
        variables (OptimizeSpecVariables | Unset): What is searched, by the names that formulas use.
        constraints (list[str] | Unset): Comparisons that must hold, such as `x + y <= 1` or `sum(w) == 1`.
        start (None | Start | Unset): Points to try first, or an earlier job whose answer to try.
        dataset (Dataset | None | Unset): Columns that formulas may use as vectors, and that a plugin gets as `data`.
        reference (list[float] | None | Unset): For the hypervolume, the worst value of interest of each objective. By
            default it lies
            behind the front by a tenth of its extent.
    """

    kind: Literal["optimize"]
    objective: Goal | list[Goal | OdeGoal] | OdeGoal
    seed: int | Unset = UNSET
    labels: list[str] | OptimizeSpecLabelsType0 | Unset = UNSET
    callback_url: None | str | Unset = UNSET
    algorithm: str | Unset = "auto"
    params: OptimizeSpecParams | Unset = UNSET
    stop: Stop | Unset = UNSET
    variables: OptimizeSpecVariables | Unset = UNSET
    constraints: list[str] | Unset = UNSET
    start: None | Start | Unset = UNSET
    dataset: Dataset | None | Unset = UNSET
    reference: list[float] | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        from ..models.dataset import Dataset  # noqa: PLC0415
        from ..models.goal import Goal  # noqa: PLC0415
        from ..models.ode_goal import OdeGoal  # noqa: PLC0415
        from ..models.optimize_spec_labels_type_0 import OptimizeSpecLabelsType0  # noqa: PLC0415
        from ..models.start import Start  # noqa: PLC0415

        kind = self.kind

        objective: dict[str, Any] | list[dict[str, Any]]
        if isinstance(self.objective, OdeGoal):
            objective = self.objective.to_dict()
        elif isinstance(self.objective, Goal):
            objective = self.objective.to_dict()
        else:
            objective = []
            for objective_type_2_item_data in self.objective:
                objective_type_2_item: dict[str, Any]
                if isinstance(objective_type_2_item_data, OdeGoal):
                    objective_type_2_item = objective_type_2_item_data.to_dict()
                else:
                    objective_type_2_item = objective_type_2_item_data.to_dict()

                objective.append(objective_type_2_item)

        seed = self.seed

        labels: dict[str, Any] | list[str] | Unset
        if isinstance(self.labels, Unset):
            labels = UNSET
        elif isinstance(self.labels, OptimizeSpecLabelsType0):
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

        dataset: dict[str, Any] | None | Unset
        if isinstance(self.dataset, Unset):
            dataset = UNSET
        elif isinstance(self.dataset, Dataset):
            dataset = self.dataset.to_dict()
        else:
            dataset = self.dataset

        reference: list[float] | None | Unset
        if isinstance(self.reference, Unset):
            reference = UNSET
        elif isinstance(self.reference, list):
            reference = self.reference

        else:
            reference = self.reference

        field_dict: dict[str, Any] = {}

        field_dict.update({"kind": kind, "objective": objective})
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
        if dataset is not UNSET:
            field_dict["dataset"] = dataset
        if reference is not UNSET:
            field_dict["reference"] = reference

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.dataset import Dataset  # noqa: PLC0415
        from ..models.goal import Goal  # noqa: PLC0415
        from ..models.ode_goal import OdeGoal  # noqa: PLC0415
        from ..models.optimize_spec_labels_type_0 import OptimizeSpecLabelsType0  # noqa: PLC0415
        from ..models.optimize_spec_params import OptimizeSpecParams  # noqa: PLC0415
        from ..models.optimize_spec_variables import OptimizeSpecVariables  # noqa: PLC0415
        from ..models.start import Start  # noqa: PLC0415
        from ..models.stop import Stop  # noqa: PLC0415

        d = dict(src_dict)
        kind = cast(Literal["optimize"], d.pop("kind"))
        if kind != "optimize":
            raise ValueError(f"kind must match const 'optimize', got '{kind}'")

        def _parse_objective(data: object) -> Goal | list[Goal | OdeGoal] | OdeGoal:
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                objective_type_0 = OdeGoal.from_dict(data)

                return objective_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                objective_type_1 = Goal.from_dict(data)

                return objective_type_1
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            if not isinstance(data, list):
                raise TypeError()
            objective_type_2 = []
            _objective_type_2 = data
            for objective_type_2_item_data in _objective_type_2:

                def _parse_objective_type_2_item(data: object) -> Goal | OdeGoal:
                    try:
                        if not isinstance(data, dict):
                            raise TypeError()
                        objective_type_2_item_type_0 = OdeGoal.from_dict(data)

                        return objective_type_2_item_type_0
                    except (TypeError, ValueError, AttributeError, KeyError):
                        pass
                    if not isinstance(data, dict):
                        raise TypeError()
                    objective_type_2_item_type_1 = Goal.from_dict(data)

                    return objective_type_2_item_type_1

                objective_type_2_item = _parse_objective_type_2_item(objective_type_2_item_data)

                objective_type_2.append(objective_type_2_item)

            return objective_type_2

        objective = _parse_objective(d.pop("objective"))

        seed = d.pop("seed", UNSET)

        def _parse_labels(data: object) -> list[str] | OptimizeSpecLabelsType0 | Unset:
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                labels_type_0 = OptimizeSpecLabelsType0.from_dict(data)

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
        params: OptimizeSpecParams | Unset
        if isinstance(_params, Unset):
            params = UNSET
        else:
            params = OptimizeSpecParams.from_dict(_params)

        _stop = d.pop("stop", UNSET)
        stop: Stop | Unset
        if isinstance(_stop, Unset):
            stop = UNSET
        else:
            stop = Stop.from_dict(_stop)

        _variables = d.pop("variables", UNSET)
        variables: OptimizeSpecVariables | Unset
        if isinstance(_variables, Unset):
            variables = UNSET
        else:
            variables = OptimizeSpecVariables.from_dict(_variables)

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

        def _parse_dataset(data: object) -> Dataset | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                dataset_type_0 = Dataset.from_dict(data)

                return dataset_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(Dataset | None | Unset, data)

        dataset = _parse_dataset(d.pop("dataset", UNSET))

        def _parse_reference(data: object) -> list[float] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                reference_type_0 = cast(list[float], data)

                return reference_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[float] | None | Unset, data)

        reference = _parse_reference(d.pop("reference", UNSET))

        optimize_spec = cls(
            kind=kind,
            objective=objective,
            seed=seed,
            labels=labels,
            callback_url=callback_url,
            algorithm=algorithm,
            params=params,
            stop=stop,
            variables=variables,
            constraints=constraints,
            start=start,
            dataset=dataset,
            reference=reference,
        )

        return optimize_spec
