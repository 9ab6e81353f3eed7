from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.optimize_result_device import OptimizeResultDevice, check_optimize_result_device
from ..models.optimize_result_stopped_by import OptimizeResultStoppedBy, check_optimize_result_stopped_by
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.optimize_result_best import OptimizeResultBest
    from ..models.optimize_result_outputs_type_0 import OptimizeResultOutputsType0


T = TypeVar("T", bound="OptimizeResult")


@_attrs_define
class OptimizeResult:
    """The answer of an optimisation.

    - The table `history` has the `best_value` by `evaluations`, thinned to steps of 1 %. Until a
      point is feasible it follows the least infeasible one, so it may get worse.
    - With several objectives, the table `pareto` takes the place of `best`. It has up to 200
      feasible points from the whole run, as `objective_1`, `objective_2` and so on, and then the
      variables.
    - The table `fronts` has the objectives of the front as it stood after some `evaluations`.

        Attributes:
            best (OptimizeResultBest): The best point found, by variable.
            value (float | None): The objective at `best`.
            feasible (bool): Whether `best` meets every constraint.
            violation (float | None): By how much `best` misses the constraints, in all.
            evaluations (int): How many points were evaluated.
            invalid_evaluations (int): How many of them gave NaN or infinity. If all did, the job fails.
            iterations (int): How many batches they came in.
            stopped_by (OptimizeResultStoppedBy): The stop rule reached; `optimal` or `infeasible` if that is proved; or
                `converged` if
                independent searches agreed.
            seconds (float): The search's running time.
            warnings (list[str] | Unset): Sentences on whatever makes the answer doubtful.
            device (OptimizeResultDevice | Unset): `gpu` if the job has used a graphics card since it was last paused.
                Default: 'cpu'.
            bound (float | None | Unset): Where one is known, the value that no feasible point can beat.
            outputs (None | OptimizeResultOutputsType0 | Unset): What else a plugin measured at `best`.
            hypervolume (float | None | Unset): With several objectives, the volume that the front dominates, up to
                `reference`. Above five
                objectives it is an estimate.
            reference (list[float | None] | None | Unset): The corner from which the hypervolume is measured.
            front_size (int | None | Unset): How many points the front has.
    """

    best: OptimizeResultBest
    value: float | None
    feasible: bool
    violation: float | None
    evaluations: int
    invalid_evaluations: int
    iterations: int
    stopped_by: OptimizeResultStoppedBy
    seconds: float
    warnings: list[str] | Unset = UNSET
    device: OptimizeResultDevice | Unset = "cpu"
    bound: float | None | Unset = UNSET
    outputs: None | OptimizeResultOutputsType0 | Unset = UNSET
    hypervolume: float | None | Unset = UNSET
    reference: list[float | None] | None | Unset = UNSET
    front_size: int | None | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        from ..models.optimize_result_outputs_type_0 import OptimizeResultOutputsType0  # noqa: PLC0415

        best = self.best.to_dict()

        value: float | None
        value = self.value

        feasible = self.feasible

        violation: float | None
        violation = self.violation

        evaluations = self.evaluations

        invalid_evaluations = self.invalid_evaluations

        iterations = self.iterations

        stopped_by: str = self.stopped_by

        seconds = self.seconds

        warnings: list[str] | Unset = UNSET
        if not isinstance(self.warnings, Unset):
            warnings = self.warnings

        device: str | Unset = UNSET
        if not isinstance(self.device, Unset):
            device = self.device

        bound: float | None | Unset
        if isinstance(self.bound, Unset):
            bound = UNSET
        else:
            bound = self.bound

        outputs: dict[str, Any] | None | Unset
        if isinstance(self.outputs, Unset):
            outputs = UNSET
        elif isinstance(self.outputs, OptimizeResultOutputsType0):
            outputs = self.outputs.to_dict()
        else:
            outputs = self.outputs

        hypervolume: float | None | Unset
        if isinstance(self.hypervolume, Unset):
            hypervolume = UNSET
        else:
            hypervolume = self.hypervolume

        reference: list[float | None] | None | Unset
        if isinstance(self.reference, Unset):
            reference = UNSET
        elif isinstance(self.reference, list):
            reference = []
            for reference_type_0_item_data in self.reference:
                reference_type_0_item: float | None
                reference_type_0_item = reference_type_0_item_data
                reference.append(reference_type_0_item)

        else:
            reference = self.reference

        front_size: int | None | Unset
        if isinstance(self.front_size, Unset):
            front_size = UNSET
        else:
            front_size = self.front_size

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "best": best,
                "value": value,
                "feasible": feasible,
                "violation": violation,
                "evaluations": evaluations,
                "invalid_evaluations": invalid_evaluations,
                "iterations": iterations,
                "stopped_by": stopped_by,
                "seconds": seconds,
            }
        )
        if warnings is not UNSET:
            field_dict["warnings"] = warnings
        if device is not UNSET:
            field_dict["device"] = device
        if bound is not UNSET:
            field_dict["bound"] = bound
        if outputs is not UNSET:
            field_dict["outputs"] = outputs
        if hypervolume is not UNSET:
            field_dict["hypervolume"] = hypervolume
        if reference is not UNSET:
            field_dict["reference"] = reference
        if front_size is not UNSET:
            field_dict["front_size"] = front_size

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.optimize_result_best import OptimizeResultBest  # noqa: PLC0415
        from ..models.optimize_result_outputs_type_0 import OptimizeResultOutputsType0  # noqa: PLC0415

        d = dict(src_dict)
        best = OptimizeResultBest.from_dict(d.pop("best"))

        def _parse_value(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        value = _parse_value(d.pop("value"))

        feasible = d.pop("feasible")

        def _parse_violation(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        violation = _parse_violation(d.pop("violation"))

        evaluations = d.pop("evaluations")

        invalid_evaluations = d.pop("invalid_evaluations")

        iterations = d.pop("iterations")

        stopped_by = check_optimize_result_stopped_by(d.pop("stopped_by"))

        seconds = d.pop("seconds")

        warnings = cast(list[str], d.pop("warnings", UNSET))

        _device = d.pop("device", UNSET)
        device: OptimizeResultDevice | Unset
        if isinstance(_device, Unset):
            device = UNSET
        else:
            device = check_optimize_result_device(_device)

        def _parse_bound(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        bound = _parse_bound(d.pop("bound", UNSET))

        def _parse_outputs(data: object) -> None | OptimizeResultOutputsType0 | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                outputs_type_0 = OptimizeResultOutputsType0.from_dict(data)

                return outputs_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | OptimizeResultOutputsType0 | Unset, data)

        outputs = _parse_outputs(d.pop("outputs", UNSET))

        def _parse_hypervolume(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        hypervolume = _parse_hypervolume(d.pop("hypervolume", UNSET))

        def _parse_reference(data: object) -> list[float | None] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                reference_type_0 = []
                _reference_type_0 = data
                for reference_type_0_item_data in _reference_type_0:

                    def _parse_reference_type_0_item(data: object) -> float | None:
                        if data is None:
                            return data
                        return cast(float | None, data)

                    reference_type_0_item = _parse_reference_type_0_item(reference_type_0_item_data)

                    reference_type_0.append(reference_type_0_item)

                return reference_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[float | None] | None | Unset, data)

        reference = _parse_reference(d.pop("reference", UNSET))

        def _parse_front_size(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        front_size = _parse_front_size(d.pop("front_size", UNSET))

        optimize_result = cls(
            best=best,
            value=value,
            feasible=feasible,
            violation=violation,
            evaluations=evaluations,
            invalid_evaluations=invalid_evaluations,
            iterations=iterations,
            stopped_by=stopped_by,
            seconds=seconds,
            warnings=warnings,
            device=device,
            bound=bound,
            outputs=outputs,
            hypervolume=hypervolume,
            reference=reference,
            front_size=front_size,
        )

        optimize_result.additional_properties = d
        return optimize_result

    @property
    def additional_keys(self) -> list[str]:
        return list(self.additional_properties.keys())

    def __getitem__(self, key: str) -> Any:
        return self.additional_properties[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self.additional_properties[key] = value

    def __delitem__(self, key: str) -> None:
        del self.additional_properties[key]

    def __contains__(self, key: str) -> bool:
        return key in self.additional_properties
