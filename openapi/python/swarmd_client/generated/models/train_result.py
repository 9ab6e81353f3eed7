from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.train_result_device import TrainResultDevice, check_train_result_device
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.baselines import Baselines
    from ..models.candidate import Candidate
    from ..models.scores import Scores
    from ..models.train_result_importance import TrainResultImportance
    from ..models.train_result_left_out import TrainResultLeftOut
    from ..models.train_result_missing_values import TrainResultMissingValues


T = TypeVar("T", bound="TrainResult")


@_attrs_define
class TrainResult:
    """The scores of a trained model. A cancelled job keeps its best model so far, and scores it on
    about 10,000 rows of each side.

    - The table `predictions` has `row`, `test`, `observed`, `predicted`, and `residual` or each
      class's probability. With several targets it also has `target`.
    - The table `history` has the loss, as `best_value`, at each `step` of each `phase`: `search`,
      `train` or `select`.

        Attributes:
            epochs (int): The trainer's epochs; in a blend, those of its leading perceptron.
            evaluations (int): How many sets of starting weights the optimiser tried.
            search_loss (float | None): The mean loss, in scaled units, at the best of them.
            stopped_by (str): What ended the training: `goal`, `epochs`, `converged`, `validation`, `effort`, ...
            candidates (list[Candidate]): The kinds of network that reached the end of the automatic choice.
            seconds (float): The running time.
            train (Scores): A regression has the fields up to `max_relative_error`; a classification has the rest.

                With several targets, these are the means of the scores that have no unit.
            baselines (Baselines):
            folds (list[Scores]): With `split.folds`: each fold's scores.
            classes (list[str] | None): The classes, in the order of the confusion matrices; null with several targets.
            skipped_rows (int): How many rows were left out because they have no target.
            missing_values (TrainResultMissingValues): How many values each input column lacks, where it lacks any.
            warnings (list[str] | Unset): Sentences on whatever makes the answer doubtful.
            device (TrainResultDevice | Unset): `gpu` if the job has used a graphics card since it was last paused. Default:
                'cpu'.
            test (None | Scores | Unset): On the test rows, if there are any.
            cross_validation (None | Scores | Unset): With `split.folds`: on every training row, each predicted by a model
                that did not see it.
            balance (float | None | Unset): For classes: how far rare ones were favoured, from 0 to 1. See
                `objective.balance`.
            importance (TrainResultImportance | Unset): Each input's share in how much the answers change when one input is
                shuffled, most first.
                Inputs that say the same thing share their importance. It is given for up to 500 inputs.
            left_out (TrainResultLeftOut | Unset): The identifiers that were not used as inputs, each with the reason.
    """

    epochs: int
    evaluations: int
    search_loss: float | None
    stopped_by: str
    candidates: list[Candidate]
    seconds: float
    train: Scores
    baselines: Baselines
    folds: list[Scores]
    classes: list[str] | None
    skipped_rows: int
    missing_values: TrainResultMissingValues
    warnings: list[str] | Unset = UNSET
    device: TrainResultDevice | Unset = "cpu"
    test: None | Scores | Unset = UNSET
    cross_validation: None | Scores | Unset = UNSET
    balance: float | None | Unset = UNSET
    importance: TrainResultImportance | Unset = UNSET
    left_out: TrainResultLeftOut | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        from ..models.scores import Scores  # noqa: PLC0415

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

        train = self.train.to_dict()

        baselines = self.baselines.to_dict()

        folds = []
        for folds_item_data in self.folds:
            folds_item = folds_item_data.to_dict()
            folds.append(folds_item)

        classes: list[str] | None
        if isinstance(self.classes, list):
            classes = self.classes

        else:
            classes = self.classes

        skipped_rows = self.skipped_rows

        missing_values = self.missing_values.to_dict()

        warnings: list[str] | Unset = UNSET
        if not isinstance(self.warnings, Unset):
            warnings = self.warnings

        device: str | Unset = UNSET
        if not isinstance(self.device, Unset):
            device = self.device

        test: dict[str, Any] | None | Unset
        if isinstance(self.test, Unset):
            test = UNSET
        elif isinstance(self.test, Scores):
            test = self.test.to_dict()
        else:
            test = self.test

        cross_validation: dict[str, Any] | None | Unset
        if isinstance(self.cross_validation, Unset):
            cross_validation = UNSET
        elif isinstance(self.cross_validation, Scores):
            cross_validation = self.cross_validation.to_dict()
        else:
            cross_validation = self.cross_validation

        balance: float | None | Unset
        if isinstance(self.balance, Unset):
            balance = UNSET
        else:
            balance = self.balance

        importance: dict[str, Any] | Unset = UNSET
        if not isinstance(self.importance, Unset):
            importance = self.importance.to_dict()

        left_out: dict[str, Any] | Unset = UNSET
        if not isinstance(self.left_out, Unset):
            left_out = self.left_out.to_dict()

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "epochs": epochs,
                "evaluations": evaluations,
                "search_loss": search_loss,
                "stopped_by": stopped_by,
                "candidates": candidates,
                "seconds": seconds,
                "train": train,
                "baselines": baselines,
                "folds": folds,
                "classes": classes,
                "skipped_rows": skipped_rows,
                "missing_values": missing_values,
            }
        )
        if warnings is not UNSET:
            field_dict["warnings"] = warnings
        if device is not UNSET:
            field_dict["device"] = device
        if test is not UNSET:
            field_dict["test"] = test
        if cross_validation is not UNSET:
            field_dict["cross_validation"] = cross_validation
        if balance is not UNSET:
            field_dict["balance"] = balance
        if importance is not UNSET:
            field_dict["importance"] = importance
        if left_out is not UNSET:
            field_dict["left_out"] = left_out

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.baselines import Baselines  # noqa: PLC0415
        from ..models.candidate import Candidate  # noqa: PLC0415
        from ..models.scores import Scores  # noqa: PLC0415
        from ..models.train_result_importance import TrainResultImportance  # noqa: PLC0415
        from ..models.train_result_left_out import TrainResultLeftOut  # noqa: PLC0415
        from ..models.train_result_missing_values import TrainResultMissingValues  # noqa: PLC0415

        d = dict(src_dict)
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

        train = Scores.from_dict(d.pop("train"))

        baselines = Baselines.from_dict(d.pop("baselines"))

        folds = []
        _folds = d.pop("folds")
        for folds_item_data in _folds:
            folds_item = Scores.from_dict(folds_item_data)

            folds.append(folds_item)

        def _parse_classes(data: object) -> list[str] | None:
            if data is None:
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                classes_type_0 = cast(list[str], data)

                return classes_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[str] | None, data)

        classes = _parse_classes(d.pop("classes"))

        skipped_rows = d.pop("skipped_rows")

        missing_values = TrainResultMissingValues.from_dict(d.pop("missing_values"))

        warnings = cast(list[str], d.pop("warnings", UNSET))

        _device = d.pop("device", UNSET)
        device: TrainResultDevice | Unset
        if isinstance(_device, Unset):
            device = UNSET
        else:
            device = check_train_result_device(_device)

        def _parse_test(data: object) -> None | Scores | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                test_type_0 = Scores.from_dict(data)

                return test_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | Scores | Unset, data)

        test = _parse_test(d.pop("test", UNSET))

        def _parse_cross_validation(data: object) -> None | Scores | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                cross_validation_type_0 = Scores.from_dict(data)

                return cross_validation_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | Scores | Unset, data)

        cross_validation = _parse_cross_validation(d.pop("cross_validation", UNSET))

        def _parse_balance(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        balance = _parse_balance(d.pop("balance", UNSET))

        _importance = d.pop("importance", UNSET)
        importance: TrainResultImportance | Unset
        if isinstance(_importance, Unset):
            importance = UNSET
        else:
            importance = TrainResultImportance.from_dict(_importance)

        _left_out = d.pop("left_out", UNSET)
        left_out: TrainResultLeftOut | Unset
        if isinstance(_left_out, Unset):
            left_out = UNSET
        else:
            left_out = TrainResultLeftOut.from_dict(_left_out)

        train_result = cls(
            epochs=epochs,
            evaluations=evaluations,
            search_loss=search_loss,
            stopped_by=stopped_by,
            candidates=candidates,
            seconds=seconds,
            train=train,
            baselines=baselines,
            folds=folds,
            classes=classes,
            skipped_rows=skipped_rows,
            missing_values=missing_values,
            warnings=warnings,
            device=device,
            test=test,
            cross_validation=cross_validation,
            balance=balance,
            importance=importance,
            left_out=left_out,
        )

        train_result.additional_properties = d
        return train_result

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
