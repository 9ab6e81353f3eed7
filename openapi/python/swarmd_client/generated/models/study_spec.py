from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.study_spec_direction_type_0 import StudySpecDirectionType0, check_study_spec_direction_type_0
from ..models.study_spec_direction_type_1_item import StudySpecDirectionType1Item, check_study_spec_direction_type_1_item
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.stop import Stop
    from ..models.study_spec_labels_type_0 import StudySpecLabelsType0
    from ..models.study_spec_let import StudySpecLet
    from ..models.study_spec_params import StudySpecParams
    from ..models.study_spec_variables import StudySpecVariables
    from ..models.study_start import StudyStart


T = TypeVar("T", bound="StudySpec")


@_attrs_define
class StudySpec:
    """An optimisation whose points you evaluate yourself.

    Attributes:
        variables (StudySpecVariables): What is searched, by name.
        direction (list[StudySpecDirectionType1Item] | StudySpecDirectionType0 | Unset): Which way is better; a list,
            with one entry for each objective, asks for a Pareto front. Default: 'minimize'.
        reference (list[float] | None | Unset): For the hypervolume, the worst value of interest of each objective. By
            default it lies
            behind the front by a tenth of its extent.
        outputs (list[str] | Unset): The names of what each trial measures beside its value.
        constraints (list[str] | Unset): Comparisons such as `x + y <= 1`. No point that breaks one is ever asked for,
            unless it
            names an output: those are learnt from the trials.
        let (StudySpecLet | Unset): Named constants and sub-expressions for the constraints.
        noisy (bool | None | Unset): Whether two readings at one point can differ. Left out, the study finds out.
        start (None | StudyStart | Unset): Points to try first, or earlier trials to learn from.
        algorithm (str | Unset): Any optimiser that `GET /v1/algorithms` lists. Default: 'auto'.
        params (StudySpecParams | Unset): The algorithm's settings, checked against its schema.
        stop (Stop | Unset): When to stop. The first rule reached wins. With no `evaluations`, `iterations` or
            `seconds`,
            `auto` decides by itself, and any other optimiser gets 15,000 evaluations plus 5,000 for each
            variable, up to a million.
        trial_seconds (float | Unset): How long a trial may go without a result before it is offered again. Default:
            3600.0.
        seed (int | Unset): Makes the points repeatable, given the same asks and tells. Drawn at random if left out.
        labels (list[str] | StudySpecLabelsType0 | Unset): Your own tags, by which the list of studies can be filtered.
    """

    variables: StudySpecVariables
    direction: list[StudySpecDirectionType1Item] | StudySpecDirectionType0 | Unset = "minimize"
    reference: list[float] | None | Unset = UNSET
    outputs: list[str] | Unset = UNSET
    constraints: list[str] | Unset = UNSET
    let: StudySpecLet | Unset = UNSET
    noisy: bool | None | Unset = UNSET
    start: None | StudyStart | Unset = UNSET
    algorithm: str | Unset = "auto"
    params: StudySpecParams | Unset = UNSET
    stop: Stop | Unset = UNSET
    trial_seconds: float | Unset = 3600.0
    seed: int | Unset = UNSET
    labels: list[str] | StudySpecLabelsType0 | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        from ..models.study_spec_labels_type_0 import StudySpecLabelsType0  # noqa: PLC0415
        from ..models.study_start import StudyStart  # noqa: PLC0415

        variables = self.variables.to_dict()

        direction: list[str] | str | Unset
        if isinstance(self.direction, Unset):
            direction = UNSET
        elif isinstance(self.direction, str):
            direction = self.direction
        else:
            direction = []
            for direction_type_1_item_data in self.direction:
                direction_type_1_item: str = direction_type_1_item_data
                direction.append(direction_type_1_item)

        reference: list[float] | None | Unset
        if isinstance(self.reference, Unset):
            reference = UNSET
        elif isinstance(self.reference, list):
            reference = self.reference

        else:
            reference = self.reference

        outputs: list[str] | Unset = UNSET
        if not isinstance(self.outputs, Unset):
            outputs = self.outputs

        constraints: list[str] | Unset = UNSET
        if not isinstance(self.constraints, Unset):
            constraints = self.constraints

        let: dict[str, Any] | Unset = UNSET
        if not isinstance(self.let, Unset):
            let = self.let.to_dict()

        noisy: bool | None | Unset
        if isinstance(self.noisy, Unset):
            noisy = UNSET
        else:
            noisy = self.noisy

        start: dict[str, Any] | None | Unset
        if isinstance(self.start, Unset):
            start = UNSET
        elif isinstance(self.start, StudyStart):
            start = self.start.to_dict()
        else:
            start = self.start

        algorithm = self.algorithm

        params: dict[str, Any] | Unset = UNSET
        if not isinstance(self.params, Unset):
            params = self.params.to_dict()

        stop: dict[str, Any] | Unset = UNSET
        if not isinstance(self.stop, Unset):
            stop = self.stop.to_dict()

        trial_seconds = self.trial_seconds

        seed = self.seed

        labels: dict[str, Any] | list[str] | Unset
        if isinstance(self.labels, Unset):
            labels = UNSET
        elif isinstance(self.labels, StudySpecLabelsType0):
            labels = self.labels.to_dict()
        else:
            labels = self.labels

        field_dict: dict[str, Any] = {}

        field_dict.update({"variables": variables})
        if direction is not UNSET:
            field_dict["direction"] = direction
        if reference is not UNSET:
            field_dict["reference"] = reference
        if outputs is not UNSET:
            field_dict["outputs"] = outputs
        if constraints is not UNSET:
            field_dict["constraints"] = constraints
        if let is not UNSET:
            field_dict["let"] = let
        if noisy is not UNSET:
            field_dict["noisy"] = noisy
        if start is not UNSET:
            field_dict["start"] = start
        if algorithm is not UNSET:
            field_dict["algorithm"] = algorithm
        if params is not UNSET:
            field_dict["params"] = params
        if stop is not UNSET:
            field_dict["stop"] = stop
        if trial_seconds is not UNSET:
            field_dict["trial_seconds"] = trial_seconds
        if seed is not UNSET:
            field_dict["seed"] = seed
        if labels is not UNSET:
            field_dict["labels"] = labels

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.stop import Stop  # noqa: PLC0415
        from ..models.study_spec_labels_type_0 import StudySpecLabelsType0  # noqa: PLC0415
        from ..models.study_spec_let import StudySpecLet  # noqa: PLC0415
        from ..models.study_spec_params import StudySpecParams  # noqa: PLC0415
        from ..models.study_spec_variables import StudySpecVariables  # noqa: PLC0415
        from ..models.study_start import StudyStart  # noqa: PLC0415

        d = dict(src_dict)
        variables = StudySpecVariables.from_dict(d.pop("variables"))

        def _parse_direction(data: object) -> list[StudySpecDirectionType1Item] | StudySpecDirectionType0 | Unset:
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                direction_type_0 = check_study_spec_direction_type_0(data)

                return direction_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            if not isinstance(data, list):
                raise TypeError()
            direction_type_1 = []
            _direction_type_1 = data
            for direction_type_1_item_data in _direction_type_1:
                direction_type_1_item = check_study_spec_direction_type_1_item(direction_type_1_item_data)

                direction_type_1.append(direction_type_1_item)

            return direction_type_1

        direction = _parse_direction(d.pop("direction", UNSET))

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

        outputs = cast(list[str], d.pop("outputs", UNSET))

        constraints = cast(list[str], d.pop("constraints", UNSET))

        _let = d.pop("let", UNSET)
        let: StudySpecLet | Unset
        if isinstance(_let, Unset):
            let = UNSET
        else:
            let = StudySpecLet.from_dict(_let)

        def _parse_noisy(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        noisy = _parse_noisy(d.pop("noisy", UNSET))

        def _parse_start(data: object) -> None | StudyStart | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                start_type_0 = StudyStart.from_dict(data)

                return start_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | StudyStart | Unset, data)

        start = _parse_start(d.pop("start", UNSET))

        algorithm = d.pop("algorithm", UNSET)

        _params = d.pop("params", UNSET)
        params: StudySpecParams | Unset
        if isinstance(_params, Unset):
            params = UNSET
        else:
            params = StudySpecParams.from_dict(_params)

        _stop = d.pop("stop", UNSET)
        stop: Stop | Unset
        if isinstance(_stop, Unset):
            stop = UNSET
        else:
            stop = Stop.from_dict(_stop)

        trial_seconds = d.pop("trial_seconds", UNSET)

        seed = d.pop("seed", UNSET)

        def _parse_labels(data: object) -> list[str] | StudySpecLabelsType0 | Unset:
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                labels_type_0 = StudySpecLabelsType0.from_dict(data)

                return labels_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            if not isinstance(data, list):
                raise TypeError()
            labels_type_1 = cast(list[str], data)

            return labels_type_1

        labels = _parse_labels(d.pop("labels", UNSET))

        study_spec = cls(
            variables=variables,
            direction=direction,
            reference=reference,
            outputs=outputs,
            constraints=constraints,
            let=let,
            noisy=noisy,
            start=start,
            algorithm=algorithm,
            params=params,
            stop=stop,
            trial_seconds=trial_seconds,
            seed=seed,
            labels=labels,
        )

        return study_spec
