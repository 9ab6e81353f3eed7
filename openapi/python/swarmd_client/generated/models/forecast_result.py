from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.forecast_result_device import ForecastResultDevice, check_forecast_result_device
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.candidate import Candidate
    from ..models.detection import Detection
    from ..models.forecast_result_missing_values import ForecastResultMissingValues
    from ..models.forecast_result_models import ForecastResultModels
    from ..models.forecast_step import ForecastStep
    from ..models.lags import Lags
    from ..models.series_baselines import SeriesBaselines
    from ..models.series_scores import SeriesScores
    from ..models.target_gain import TargetGain


T = TypeVar("T", bound="ForecastResult")


@_attrs_define
class ForecastResult:
    """A forecast, and the scores of its model.

    - The table `forecast` has `step`, `time`, `NAME_predicted` and the 95 % interval from
      `NAME_low` to `NAME_high`, where NAME is a series.
    - The table `predictions` is by the model that saw only the training rows. It has `row`, `test`,
      any `time`, `NAME_observed`, `NAME_predicted` and `NAME_residual`.
    - The table `spectrum` has `frequency`, `before_db` and `after_db`, by Welch's method on the
      test rows or else the training rows.
    - The table `embedding` has the curves of the C-C method: `lag`, `s_mean`, `delta_s` and
      `s_cor`.
    - The table `detections` has each block's first `row`, its `score`, the `threshold`, whether it
      is `detected`, and the `frequency` of its peak.

        Attributes:
            series (list[str]): The series' names.
            epochs (int): The trainer's epochs; in a blend, those of its leading perceptron.
            evaluations (int): How many sets of starting weights the optimiser tried.
            search_loss (float | None): The mean loss, in scaled units, at the best of them.
            stopped_by (str): What ended the training: `goal`, `epochs`, `converged`, `validation`, `effort`, ...
            candidates (list[Candidate]): The kinds of network that reached the end of the automatic choice.
            seconds (float): The running time.
            train (None | SeriesScores): On the training rows, by a model that has seen only those.
            baselines (SeriesBaselines):
            embedding (Lags):
            target (None | TargetGain): With `target_band`: the signal-to-clutter ratio on the rows of the `spectrum` table.
            missing_values (ForecastResultMissingValues): How many values each series or input lacks, skipped times
                included, where it lacks any.
            forecast (list[ForecastStep] | Unset): The first steps of the table `forecast`, up to 36 for all series
                together.
            warnings (list[str] | Unset): Sentences on whatever makes the answer doubtful.
            device (ForecastResultDevice | Unset): `gpu` if the job has used a graphics card since it was last paused.
                Default: 'cpu'.
            test (None | SeriesScores | Unset): On the test rows, if there are any, by the same model.
            detection (Detection | None | Unset): With `detect`: how often a target is found.
            models (ForecastResultModels | Unset): How each series is forecast.
    """

    series: list[str]
    epochs: int
    evaluations: int
    search_loss: float | None
    stopped_by: str
    candidates: list[Candidate]
    seconds: float
    train: None | SeriesScores
    baselines: SeriesBaselines
    embedding: Lags
    target: None | TargetGain
    missing_values: ForecastResultMissingValues
    forecast: list[ForecastStep] | Unset = UNSET
    warnings: list[str] | Unset = UNSET
    device: ForecastResultDevice | Unset = "cpu"
    test: None | SeriesScores | Unset = UNSET
    detection: Detection | None | Unset = UNSET
    models: ForecastResultModels | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        from ..models.detection import Detection  # noqa: PLC0415
        from ..models.series_scores import SeriesScores  # noqa: PLC0415
        from ..models.target_gain import TargetGain  # noqa: PLC0415

        series = self.series

        epochs = self.epochs

        evaluations = self.evaluations

        search_loss: float | None
        search_loss = self.search_loss

        stopped_by = self.stopped_by

        candidates = []
        for candidates_item_data in self.candidates:
            candidates_item = candidates_item_data.to_dict()
            candidates.append(candidates_item)

        seconds = self.seconds

        train: dict[str, Any] | None
        if isinstance(self.train, SeriesScores):
            train = self.train.to_dict()
        else:
            train = self.train

        baselines = self.baselines.to_dict()

        embedding = self.embedding.to_dict()

        target: dict[str, Any] | None
        if isinstance(self.target, TargetGain):
            target = self.target.to_dict()
        else:
            target = self.target

        missing_values = self.missing_values.to_dict()

        forecast: list[dict[str, Any]] | Unset = UNSET
        if not isinstance(self.forecast, Unset):
            forecast = []
            for forecast_item_data in self.forecast:
                forecast_item = forecast_item_data.to_dict()
                forecast.append(forecast_item)

        warnings: list[str] | Unset = UNSET
        if not isinstance(self.warnings, Unset):
            warnings = self.warnings

        device: str | Unset = UNSET
        if not isinstance(self.device, Unset):
            device = self.device

        test: dict[str, Any] | None | Unset
        if isinstance(self.test, Unset):
            test = UNSET
        elif isinstance(self.test, SeriesScores):
            test = self.test.to_dict()
        else:
            test = self.test

        detection: dict[str, Any] | None | Unset
        if isinstance(self.detection, Unset):
            detection = UNSET
        elif isinstance(self.detection, Detection):
            detection = self.detection.to_dict()
        else:
            detection = self.detection

        models: dict[str, Any] | Unset = UNSET
        if not isinstance(self.models, Unset):
            models = self.models.to_dict()

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "series": series,
                "epochs": epochs,
                "evaluations": evaluations,
                "search_loss": search_loss,
                "stopped_by": stopped_by,
                "candidates": candidates,
                "seconds": seconds,
                "train": train,
                "baselines": baselines,
                "embedding": embedding,
                "target": target,
                "missing_values": missing_values,
            }
        )
        if forecast is not UNSET:
            field_dict["forecast"] = forecast
        if warnings is not UNSET:
            field_dict["warnings"] = warnings
        if device is not UNSET:
            field_dict["device"] = device
        if test is not UNSET:
            field_dict["test"] = test
        if detection is not UNSET:
            field_dict["detection"] = detection
        if models is not UNSET:
            field_dict["models"] = models

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.candidate import Candidate  # noqa: PLC0415
        from ..models.detection import Detection  # noqa: PLC0415
        from ..models.forecast_result_missing_values import ForecastResultMissingValues  # noqa: PLC0415
        from ..models.forecast_result_models import ForecastResultModels  # noqa: PLC0415
        from ..models.forecast_step import ForecastStep  # noqa: PLC0415
        from ..models.lags import Lags  # noqa: PLC0415
        from ..models.series_baselines import SeriesBaselines  # noqa: PLC0415
        from ..models.series_scores import SeriesScores  # noqa: PLC0415
        from ..models.target_gain import TargetGain  # noqa: PLC0415

        d = dict(src_dict)
        series = cast(list[str], d.pop("series"))

        epochs = d.pop("epochs")

        evaluations = d.pop("evaluations")

        def _parse_search_loss(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        search_loss = _parse_search_loss(d.pop("search_loss"))

        stopped_by = d.pop("stopped_by")

        candidates = []
        _candidates = d.pop("candidates")
        for candidates_item_data in _candidates:
            candidates_item = Candidate.from_dict(candidates_item_data)

            candidates.append(candidates_item)

        seconds = d.pop("seconds")

        def _parse_train(data: object) -> None | SeriesScores:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                train_type_0 = SeriesScores.from_dict(data)

                return train_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | SeriesScores, data)

        train = _parse_train(d.pop("train"))

        baselines = SeriesBaselines.from_dict(d.pop("baselines"))

        embedding = Lags.from_dict(d.pop("embedding"))

        def _parse_target(data: object) -> None | TargetGain:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                target_type_0 = TargetGain.from_dict(data)

                return target_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | TargetGain, data)

        target = _parse_target(d.pop("target"))

        missing_values = ForecastResultMissingValues.from_dict(d.pop("missing_values"))

        _forecast = d.pop("forecast", UNSET)
        forecast: list[ForecastStep] | Unset = UNSET
        if _forecast is not UNSET:
            forecast = []
            for forecast_item_data in _forecast:
                forecast_item = ForecastStep.from_dict(forecast_item_data)

                forecast.append(forecast_item)

        warnings = cast(list[str], d.pop("warnings", UNSET))

        _device = d.pop("device", UNSET)
        device: ForecastResultDevice | Unset
        if isinstance(_device, Unset):
            device = UNSET
        else:
            device = check_forecast_result_device(_device)

        def _parse_test(data: object) -> None | SeriesScores | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                test_type_0 = SeriesScores.from_dict(data)

                return test_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | SeriesScores | Unset, data)

        test = _parse_test(d.pop("test", UNSET))

        def _parse_detection(data: object) -> Detection | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                detection_type_0 = Detection.from_dict(data)

                return detection_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(Detection | None | Unset, data)

        detection = _parse_detection(d.pop("detection", UNSET))

        _models = d.pop("models", UNSET)
        models: ForecastResultModels | Unset
        if isinstance(_models, Unset):
            models = UNSET
        else:
            models = ForecastResultModels.from_dict(_models)

        forecast_result = cls(
            series=series,
            epochs=epochs,
            evaluations=evaluations,
            search_loss=search_loss,
            stopped_by=stopped_by,
            candidates=candidates,
            seconds=seconds,
            train=train,
            baselines=baselines,
            embedding=embedding,
            target=target,
            missing_values=missing_values,
            forecast=forecast,
            warnings=warnings,
            device=device,
            test=test,
            detection=detection,
            models=models,
        )

        forecast_result.additional_properties = d
        return forecast_result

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
