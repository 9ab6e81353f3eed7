from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.detect import Detect


T = TypeVar("T", bound="Series")


@_attrs_define
class Series:
    """The columns to predict from their own past. Without `time`, the oldest row is first.

    Attributes:
        series (list[str]): The columns; for a radar, I and then Q.
        test_series (list[str] | None | Unset): Test on these columns in their place, such as another range cell's.
        horizon (int | None | Unset): How many rows to forecast: 1, or as many as `inputs` reach. Scores are for this
            far ahead.
        time (None | str | Unset): A column of dates or numbers. By default, the dataset's column of dates or years.
        season (list[float] | None | Unset): The rows after which the series repeats, such as 12 or [24, 168]; by
            default found.
        inputs (list[str] | Unset): Columns that are known ahead. Their future goes in last rows that leave `series`
            empty.
        joint (bool | Unset): Predict each series from all of them; if not, each from itself. Default: True.
        iq (bool | None | Unset): Whether the series are one complex signal; by default, if there are two.
        remove_ground_clutter (bool | Unset): First take out what lies at zero Doppler, by SVD. Default: False.
        ground_window (int | None | Unset): The rows from which the ground is estimated: 128, or less of a short series.
        sample_rate (float | None | Unset): Rows per second, so that frequencies are in Hz; by default from `time`, or
            1.
        target_band (list[float] | None | Unset): The lowest and highest frequency of a target whose gain over the
            clutter is wanted.
        detect (Detect | None | Unset): Look for a radar target in the test rows. The training rows must hold clutter
            alone.
    """

    series: list[str]
    test_series: list[str] | None | Unset = UNSET
    horizon: int | None | Unset = UNSET
    time: None | str | Unset = UNSET
    season: list[float] | None | Unset = UNSET
    inputs: list[str] | Unset = UNSET
    joint: bool | Unset = True
    iq: bool | None | Unset = UNSET
    remove_ground_clutter: bool | Unset = False
    ground_window: int | None | Unset = UNSET
    sample_rate: float | None | Unset = UNSET
    target_band: list[float] | None | Unset = UNSET
    detect: Detect | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        from ..models.detect import Detect  # noqa: PLC0415

        series = self.series

        test_series: list[str] | None | Unset
        if isinstance(self.test_series, Unset):
            test_series = UNSET
        elif isinstance(self.test_series, list):
            test_series = self.test_series

        else:
            test_series = self.test_series

        horizon: int | None | Unset
        if isinstance(self.horizon, Unset):
            horizon = UNSET
        else:
            horizon = self.horizon

        time: None | str | Unset
        if isinstance(self.time, Unset):
            time = UNSET
        else:
            time = self.time

        season: list[float] | None | Unset
        if isinstance(self.season, Unset):
            season = UNSET
        elif isinstance(self.season, list):
            season = self.season

        else:
            season = self.season

        inputs: list[str] | Unset = UNSET
        if not isinstance(self.inputs, Unset):
            inputs = self.inputs

        joint = self.joint

        iq: bool | None | Unset
        if isinstance(self.iq, Unset):
            iq = UNSET
        else:
            iq = self.iq

        remove_ground_clutter = self.remove_ground_clutter

        ground_window: int | None | Unset
        if isinstance(self.ground_window, Unset):
            ground_window = UNSET
        else:
            ground_window = self.ground_window

        sample_rate: float | None | Unset
        if isinstance(self.sample_rate, Unset):
            sample_rate = UNSET
        else:
            sample_rate = self.sample_rate

        target_band: list[float] | None | Unset
        if isinstance(self.target_band, Unset):
            target_band = UNSET
        elif isinstance(self.target_band, list):
            target_band = self.target_band

        else:
            target_band = self.target_band

        detect: dict[str, Any] | None | Unset
        if isinstance(self.detect, Unset):
            detect = UNSET
        elif isinstance(self.detect, Detect):
            detect = self.detect.to_dict()
        else:
            detect = self.detect

        field_dict: dict[str, Any] = {}

        field_dict.update({"series": series})
        if test_series is not UNSET:
            field_dict["test_series"] = test_series
        if horizon is not UNSET:
            field_dict["horizon"] = horizon
        if time is not UNSET:
            field_dict["time"] = time
        if season is not UNSET:
            field_dict["season"] = season
        if inputs is not UNSET:
            field_dict["inputs"] = inputs
        if joint is not UNSET:
            field_dict["joint"] = joint
        if iq is not UNSET:
            field_dict["iq"] = iq
        if remove_ground_clutter is not UNSET:
            field_dict["remove_ground_clutter"] = remove_ground_clutter
        if ground_window is not UNSET:
            field_dict["ground_window"] = ground_window
        if sample_rate is not UNSET:
            field_dict["sample_rate"] = sample_rate
        if target_band is not UNSET:
            field_dict["target_band"] = target_band
        if detect is not UNSET:
            field_dict["detect"] = detect

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.detect import Detect  # noqa: PLC0415

        d = dict(src_dict)
        series = cast(list[str], d.pop("series"))

        def _parse_test_series(data: object) -> list[str] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                test_series_type_0 = cast(list[str], data)

                return test_series_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[str] | None | Unset, data)

        test_series = _parse_test_series(d.pop("test_series", UNSET))

        def _parse_horizon(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        horizon = _parse_horizon(d.pop("horizon", UNSET))

        def _parse_time(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        time = _parse_time(d.pop("time", UNSET))

        def _parse_season(data: object) -> list[float] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                season_type_0 = cast(list[float], data)

                return season_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[float] | None | Unset, data)

        season = _parse_season(d.pop("season", UNSET))

        inputs = cast(list[str], d.pop("inputs", UNSET))

        joint = d.pop("joint", UNSET)

        def _parse_iq(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        iq = _parse_iq(d.pop("iq", UNSET))

        remove_ground_clutter = d.pop("remove_ground_clutter", UNSET)

        def _parse_ground_window(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        ground_window = _parse_ground_window(d.pop("ground_window", UNSET))

        def _parse_sample_rate(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        sample_rate = _parse_sample_rate(d.pop("sample_rate", UNSET))

        def _parse_target_band(data: object) -> list[float] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                target_band_type_0 = cast(list[float], data)

                return target_band_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[float] | None | Unset, data)

        target_band = _parse_target_band(d.pop("target_band", UNSET))

        def _parse_detect(data: object) -> Detect | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                detect_type_0 = Detect.from_dict(data)

                return detect_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(Detect | None | Unset, data)

        detect = _parse_detect(d.pop("detect", UNSET))

        series = cls(
            series=series,
            test_series=test_series,
            horizon=horizon,
            time=time,
            season=season,
            inputs=inputs,
            joint=joint,
            iq=iq,
            remove_ground_clutter=remove_ground_clutter,
            ground_window=ground_window,
            sample_rate=sample_rate,
            target_band=target_band,
            detect=detect,
        )

        return series
