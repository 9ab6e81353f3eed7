from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.filter_result_device import FilterResultDevice, check_filter_result_device
from ..models.filter_result_stopped_by import FilterResultStoppedBy, check_filter_result_stopped_by
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.filter_result_angles import FilterResultAngles
    from ..models.filter_result_rmse_by_state import FilterResultRmseByState


T = TypeVar("T", bound="FilterResult")


@_attrs_define
class FilterResult:
    """The answer of a filter. A job that continues another counts that one's rows too, except in
    `smoothed_rmse`, `stopped_by` and `seconds`.

    - The table `estimates` has the row number `t` and any `time`. For each state it has `_mean`,
      `_sd` and the 95 % interval from `_low` to `_high`. It also has the effective sample size
      `ess` and the row's `log_likelihood`. An exact filter's `ess` is 1 at a reading over 6
      deviations from its prediction.
    - The table `smoothed` has the same four columns for each state.
    - The table `particles` has the last cloud of particles, with each one's `weight`.
    - The table `simulated` has the made-up readings, and each state as `_true`.

        Attributes:
            log_likelihood (float | None): The log density of all readings; null for `iws` and `gfa`, or if a reading was
                impossible.
            rmse (float | None): The root mean square error of the means, over every known true value.
            rmse_by_state (FilterResultRmseByState): The same for each state with a truth.
            coverage (float | None): The share of the known true values that lie within their 95 % interval.
            min_ess (float | None): The least effective sample size at any row, which is how many of the particles mattered.
            collapsed_rows (list[int]): The first 100 values of `t` at which hardly any particle explained the reading.
            exact (bool): Whether `auto` found the model linear and normal, and so used Kalman's filter.
            rows (int): How many rows were filtered, which is the last `t`.
            guided_rows (int): At how many of them whales guided the particles.
            particles (int): The most particles at any row.
            smoothed_rmse (float | None): The root mean square error of this job's smoothed means.
            stopped_by (FilterResultStoppedBy): Why it ended, which is `rows` if it reached the last one.
            seconds (float): The filter's running time.
            warnings (list[str] | Unset): Sentences on whatever makes the answer doubtful.
            device (FilterResultDevice | Unset): `gpu` if the job has used a graphics card since it was last paused.
                Default: 'cpu'.
            extended_rows (int | Unset): At how many an extended Kalman filter was confirmed, and took the place of a cloud.
                Default: 0.
            angles (FilterResultAngles | Unset): The period of each state that is an angle, as declared or as the formulas
                show.
    """

    log_likelihood: float | None
    rmse: float | None
    rmse_by_state: FilterResultRmseByState
    coverage: float | None
    min_ess: float | None
    collapsed_rows: list[int]
    exact: bool
    rows: int
    guided_rows: int
    particles: int
    smoothed_rmse: float | None
    stopped_by: FilterResultStoppedBy
    seconds: float
    warnings: list[str] | Unset = UNSET
    device: FilterResultDevice | Unset = "cpu"
    extended_rows: int | Unset = 0
    angles: FilterResultAngles | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        log_likelihood: float | None
        log_likelihood = self.log_likelihood

        rmse: float | None
        rmse = self.rmse

        rmse_by_state = self.rmse_by_state.to_dict()

        coverage: float | None
        coverage = self.coverage

        min_ess: float | None
        min_ess = self.min_ess

        collapsed_rows = self.collapsed_rows

        exact = self.exact

        rows = self.rows

        guided_rows = self.guided_rows

        particles = self.particles

        smoothed_rmse: float | None
        smoothed_rmse = self.smoothed_rmse

        stopped_by: str = self.stopped_by

        seconds = self.seconds

        warnings: list[str] | Unset = UNSET
        if not isinstance(self.warnings, Unset):
            warnings = self.warnings

        device: str | Unset = UNSET
        if not isinstance(self.device, Unset):
            device = self.device

        extended_rows = self.extended_rows

        angles: dict[str, Any] | Unset = UNSET
        if not isinstance(self.angles, Unset):
            angles = self.angles.to_dict()

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "log_likelihood": log_likelihood,
                "rmse": rmse,
                "rmse_by_state": rmse_by_state,
                "coverage": coverage,
                "min_ess": min_ess,
                "collapsed_rows": collapsed_rows,
                "exact": exact,
                "rows": rows,
                "guided_rows": guided_rows,
                "particles": particles,
                "smoothed_rmse": smoothed_rmse,
                "stopped_by": stopped_by,
                "seconds": seconds,
            }
        )
        if warnings is not UNSET:
            field_dict["warnings"] = warnings
        if device is not UNSET:
            field_dict["device"] = device
        if extended_rows is not UNSET:
            field_dict["extended_rows"] = extended_rows
        if angles is not UNSET:
            field_dict["angles"] = angles

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.filter_result_angles import FilterResultAngles  # noqa: PLC0415
        from ..models.filter_result_rmse_by_state import FilterResultRmseByState  # noqa: PLC0415

        d = dict(src_dict)

        def _parse_log_likelihood(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        log_likelihood = _parse_log_likelihood(d.pop("log_likelihood"))

        def _parse_rmse(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        rmse = _parse_rmse(d.pop("rmse"))

        rmse_by_state = FilterResultRmseByState.from_dict(d.pop("rmse_by_state"))

        def _parse_coverage(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        coverage = _parse_coverage(d.pop("coverage"))

        def _parse_min_ess(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        min_ess = _parse_min_ess(d.pop("min_ess"))

        collapsed_rows = cast(list[int], d.pop("collapsed_rows"))

        exact = d.pop("exact")

        rows = d.pop("rows")

        guided_rows = d.pop("guided_rows")

        particles = d.pop("particles")

        def _parse_smoothed_rmse(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        smoothed_rmse = _parse_smoothed_rmse(d.pop("smoothed_rmse"))

        stopped_by = check_filter_result_stopped_by(d.pop("stopped_by"))

        seconds = d.pop("seconds")

        warnings = cast(list[str], d.pop("warnings", UNSET))

        _device = d.pop("device", UNSET)
        device: FilterResultDevice | Unset
        if isinstance(_device, Unset):
            device = UNSET
        else:
            device = check_filter_result_device(_device)

        extended_rows = d.pop("extended_rows", UNSET)

        _angles = d.pop("angles", UNSET)
        angles: FilterResultAngles | Unset
        if isinstance(_angles, Unset):
            angles = UNSET
        else:
            angles = FilterResultAngles.from_dict(_angles)

        filter_result = cls(
            log_likelihood=log_likelihood,
            rmse=rmse,
            rmse_by_state=rmse_by_state,
            coverage=coverage,
            min_ess=min_ess,
            collapsed_rows=collapsed_rows,
            exact=exact,
            rows=rows,
            guided_rows=guided_rows,
            particles=particles,
            smoothed_rmse=smoothed_rmse,
            stopped_by=stopped_by,
            seconds=seconds,
            warnings=warnings,
            device=device,
            extended_rows=extended_rows,
            angles=angles,
        )

        filter_result.additional_properties = d
        return filter_result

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
