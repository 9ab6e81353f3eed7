from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.stream_device import StreamDevice, check_stream_device
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.stream_angles import StreamAngles
    from ..models.stream_latest_type_0 import StreamLatestType0
    from ..models.stream_rmse_by_state import StreamRmseByState
    from ..models.stream_spec import StreamSpec


T = TypeVar("T", bound="Stream")


@_attrs_define
class Stream:
    """A filter that takes its rows as they come.

    Attributes:
        log_likelihood (float | None): The log density of all readings; null for `iws` and `gfa`, or if a reading was
            impossible.
        rmse (float | None): The root mean square error of the means, over every known true value.
        rmse_by_state (StreamRmseByState): The same for each state with a truth.
        coverage (float | None): The share of the known true values that lie within their 95 % interval.
        min_ess (float | None): The least effective sample size at any row, which is how many of the particles mattered.
        collapsed_rows (list[int]): The first 100 values of `t` at which hardly any particle explained the reading.
        exact (bool): Whether `auto` found the model linear and normal, and so used Kalman's filter.
        rows (int): How many rows were filtered, which is the last `t`.
        guided_rows (int): At how many of them whales guided the particles.
        particles (int): The most particles at any row.
        columns (list[str]): The columns that its rows may have: the time, sensors, inputs and true states.
        latest (None | StreamLatestType0): The last row of the table `estimates`.
        id (str): The stream's id.
        spec (StreamSpec): A filter whose rows are posted as they come. Any name that its formulas do not define is a
            column of those rows.
        first_row (int): The `t` of its first row, which is 1 unless it continues a job.
        tables (list[str]): `estimates` and `readings`, once it has any rows.
        created_at (datetime.datetime): When it was made.
        updated_at (datetime.datetime | None): When rows were last posted.
        warnings (list[str] | Unset): Sentences on whatever makes the answer doubtful.
        device (StreamDevice | Unset): `gpu` if the job has used a graphics card since it was last paused. Default:
            'cpu'.
        extended_rows (int | Unset): At how many an extended Kalman filter was confirmed, and took the place of a cloud.
            Default: 0.
        angles (StreamAngles | Unset): The period of each state that is an angle, as declared or as the formulas show.
    """

    log_likelihood: float | None
    rmse: float | None
    rmse_by_state: StreamRmseByState
    coverage: float | None
    min_ess: float | None
    collapsed_rows: list[int]
    exact: bool
    rows: int
    guided_rows: int
    particles: int
    columns: list[str]
    latest: None | StreamLatestType0
    id: str
    spec: StreamSpec
    first_row: int
    tables: list[str]
    created_at: datetime.datetime
    updated_at: datetime.datetime | None
    warnings: list[str] | Unset = UNSET
    device: StreamDevice | Unset = "cpu"
    extended_rows: int | Unset = 0
    angles: StreamAngles | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        from ..models.stream_latest_type_0 import StreamLatestType0  # noqa: PLC0415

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

        columns = self.columns

        latest: dict[str, Any] | None
        if isinstance(self.latest, StreamLatestType0):
            latest = self.latest.to_dict()
        else:
            latest = self.latest

        id = self.id

        spec = self.spec.to_dict()

        first_row = self.first_row

        tables = self.tables

        created_at = self.created_at.isoformat()

        updated_at: None | str
        if isinstance(self.updated_at, datetime.datetime):
            updated_at = self.updated_at.isoformat()
        else:
            updated_at = self.updated_at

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
                "columns": columns,
                "latest": latest,
                "id": id,
                "spec": spec,
                "first_row": first_row,
                "tables": tables,
                "created_at": created_at,
                "updated_at": updated_at,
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
        from ..models.stream_angles import StreamAngles  # noqa: PLC0415
        from ..models.stream_latest_type_0 import StreamLatestType0  # noqa: PLC0415
        from ..models.stream_rmse_by_state import StreamRmseByState  # noqa: PLC0415
        from ..models.stream_spec import StreamSpec  # noqa: PLC0415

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

        rmse_by_state = StreamRmseByState.from_dict(d.pop("rmse_by_state"))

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

        columns = cast(list[str], d.pop("columns"))

        def _parse_latest(data: object) -> None | StreamLatestType0:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                latest_type_0 = StreamLatestType0.from_dict(data)

                return latest_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | StreamLatestType0, data)

        latest = _parse_latest(d.pop("latest"))

        id = d.pop("id")

        spec = StreamSpec.from_dict(d.pop("spec"))

        first_row = d.pop("first_row")

        tables = cast(list[str], d.pop("tables"))

        created_at = datetime.datetime.fromisoformat(d.pop("created_at"))

        def _parse_updated_at(data: object) -> datetime.datetime | None:
            if data is None:
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                updated_at_type_0 = datetime.datetime.fromisoformat(data)

                return updated_at_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(datetime.datetime | None, data)

        updated_at = _parse_updated_at(d.pop("updated_at"))

        warnings = cast(list[str], d.pop("warnings", UNSET))

        _device = d.pop("device", UNSET)
        device: StreamDevice | Unset
        if isinstance(_device, Unset):
            device = UNSET
        else:
            device = check_stream_device(_device)

        extended_rows = d.pop("extended_rows", UNSET)

        _angles = d.pop("angles", UNSET)
        angles: StreamAngles | Unset
        if isinstance(_angles, Unset):
            angles = UNSET
        else:
            angles = StreamAngles.from_dict(_angles)

        stream = cls(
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
            columns=columns,
            latest=latest,
            id=id,
            spec=spec,
            first_row=first_row,
            tables=tables,
            created_at=created_at,
            updated_at=updated_at,
            warnings=warnings,
            device=device,
            extended_rows=extended_rows,
            angles=angles,
        )

        stream.additional_properties = d
        return stream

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
