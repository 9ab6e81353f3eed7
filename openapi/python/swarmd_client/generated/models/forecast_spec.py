from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.dataset import Dataset
    from ..models.embedding import Embedding
    from ..models.forecast_spec_labels_type_0 import ForecastSpecLabelsType0
    from ..models.forecast_spec_params import ForecastSpecParams
    from ..models.learning_simulation import LearningSimulation
    from ..models.network_settings import NetworkSettings
    from ..models.series import Series
    from ..models.stop import Stop
    from ..models.time_split import TimeSplit
    from ..models.trainer_settings import TrainerSettings


T = TypeVar("T", bound="ForecastSpec")


@_attrs_define
class ForecastSpec:
    """Predict series from their own past.

    Attributes:
        kind (Literal['forecast']): The kind of job.
        objective (Series): The columns to predict from their own past. Without `time`, the oldest row is first.
        seed (int | Unset): Makes the result repeatable. Drawn at random if left out.
        labels (ForecastSpecLabelsType0 | list[str] | Unset): Your own tags, by which the job list can be filtered.
        callback_url (None | str | Unset): Gets a signed POST when the job ends. Its host must be one that the operator
            has listed.
        algorithm (str | Unset): One of those that `GET /v1/algorithms` lists for this kind. Default: 'auto'.
        params (ForecastSpecParams | Unset): The algorithm's settings, checked against its schema.
        stop (Stop | Unset): When to stop. The first rule reached wins. With no `evaluations`, `iterations` or
            `seconds`,
            `auto` decides by itself, and any other optimiser gets 15,000 evaluations plus 5,000 for each
            variable, up to a million.
        dataset (Dataset | None | Unset): The rows to learn from.
        simulate (LearningSimulation | None | Unset): Made-up rows to learn from instead.
        test_dataset (Dataset | None | Unset): Separate rows to test on.
        network (NetworkSettings | Unset): The network's shape. With no more than `type`, several networks are tried and
            blended. Any
            other setting gives a single network.
        trainer (TrainerSettings | Unset): What refines the weights by their gradient.
        split (TimeSplit | Unset): Which rows are kept out of training, to test on.
        embedding (Embedding | Unset): The network sees the last `dimension` × `delay` rows, as in Haykin's predictor.
            The C-C
            method looks at up to 3,000 training rows without a gap. It takes τ at the first local minimum
            of ΔS̄, and m as round(τ_w/τ) + 1, where S_cor is least at τ_w.
    """

    kind: Literal["forecast"]
    objective: Series
    seed: int | Unset = UNSET
    labels: ForecastSpecLabelsType0 | list[str] | Unset = UNSET
    callback_url: None | str | Unset = UNSET
    algorithm: str | Unset = "auto"
    params: ForecastSpecParams | Unset = UNSET
    stop: Stop | Unset = UNSET
    dataset: Dataset | None | Unset = UNSET
    simulate: LearningSimulation | None | Unset = UNSET
    test_dataset: Dataset | None | Unset = UNSET
    network: NetworkSettings | Unset = UNSET
    trainer: TrainerSettings | Unset = UNSET
    split: TimeSplit | Unset = UNSET
    embedding: Embedding | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        from ..models.dataset import Dataset  # noqa: PLC0415
        from ..models.forecast_spec_labels_type_0 import ForecastSpecLabelsType0  # noqa: PLC0415
        from ..models.learning_simulation import LearningSimulation  # noqa: PLC0415

        kind = self.kind

        objective = self.objective.to_dict()

        seed = self.seed

        labels: dict[str, Any] | list[str] | Unset
        if isinstance(self.labels, Unset):
            labels = UNSET
        elif isinstance(self.labels, ForecastSpecLabelsType0):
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

        dataset: dict[str, Any] | None | Unset
        if isinstance(self.dataset, Unset):
            dataset = UNSET
        elif isinstance(self.dataset, Dataset):
            dataset = self.dataset.to_dict()
        else:
            dataset = self.dataset

        simulate: dict[str, Any] | None | Unset
        if isinstance(self.simulate, Unset):
            simulate = UNSET
        elif isinstance(self.simulate, LearningSimulation):
            simulate = self.simulate.to_dict()
        else:
            simulate = self.simulate

        test_dataset: dict[str, Any] | None | Unset
        if isinstance(self.test_dataset, Unset):
            test_dataset = UNSET
        elif isinstance(self.test_dataset, Dataset):
            test_dataset = self.test_dataset.to_dict()
        else:
            test_dataset = self.test_dataset

        network: dict[str, Any] | Unset = UNSET
        if not isinstance(self.network, Unset):
            network = self.network.to_dict()

        trainer: dict[str, Any] | Unset = UNSET
        if not isinstance(self.trainer, Unset):
            trainer = self.trainer.to_dict()

        split: dict[str, Any] | Unset = UNSET
        if not isinstance(self.split, Unset):
            split = self.split.to_dict()

        embedding: dict[str, Any] | Unset = UNSET
        if not isinstance(self.embedding, Unset):
            embedding = self.embedding.to_dict()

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
        if dataset is not UNSET:
            field_dict["dataset"] = dataset
        if simulate is not UNSET:
            field_dict["simulate"] = simulate
        if test_dataset is not UNSET:
            field_dict["test_dataset"] = test_dataset
        if network is not UNSET:
            field_dict["network"] = network
        if trainer is not UNSET:
            field_dict["trainer"] = trainer
        if split is not UNSET:
            field_dict["split"] = split
        if embedding is not UNSET:
            field_dict["embedding"] = embedding

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.dataset import Dataset  # noqa: PLC0415
        from ..models.embedding import Embedding  # noqa: PLC0415
        from ..models.forecast_spec_labels_type_0 import ForecastSpecLabelsType0  # noqa: PLC0415
        from ..models.forecast_spec_params import ForecastSpecParams  # noqa: PLC0415
        from ..models.learning_simulation import LearningSimulation  # noqa: PLC0415
        from ..models.network_settings import NetworkSettings  # noqa: PLC0415
        from ..models.series import Series  # noqa: PLC0415
        from ..models.stop import Stop  # noqa: PLC0415
        from ..models.time_split import TimeSplit  # noqa: PLC0415
        from ..models.trainer_settings import TrainerSettings  # noqa: PLC0415

        d = dict(src_dict)
        kind = cast(Literal["forecast"], d.pop("kind"))
        if kind != "forecast":
            raise ValueError(f"kind must match const 'forecast', got '{kind}'")

        objective = Series.from_dict(d.pop("objective"))

        seed = d.pop("seed", UNSET)

        def _parse_labels(data: object) -> ForecastSpecLabelsType0 | list[str] | Unset:
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                labels_type_0 = ForecastSpecLabelsType0.from_dict(data)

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
        params: ForecastSpecParams | Unset
        if isinstance(_params, Unset):
            params = UNSET
        else:
            params = ForecastSpecParams.from_dict(_params)

        _stop = d.pop("stop", UNSET)
        stop: Stop | Unset
        if isinstance(_stop, Unset):
            stop = UNSET
        else:
            stop = Stop.from_dict(_stop)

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

        def _parse_simulate(data: object) -> LearningSimulation | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                simulate_type_0 = LearningSimulation.from_dict(data)

                return simulate_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(LearningSimulation | None | Unset, data)

        simulate = _parse_simulate(d.pop("simulate", UNSET))

        def _parse_test_dataset(data: object) -> Dataset | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                test_dataset_type_0 = Dataset.from_dict(data)

                return test_dataset_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(Dataset | None | Unset, data)

        test_dataset = _parse_test_dataset(d.pop("test_dataset", UNSET))

        _network = d.pop("network", UNSET)
        network: NetworkSettings | Unset
        if isinstance(_network, Unset):
            network = UNSET
        else:
            network = NetworkSettings.from_dict(_network)

        _trainer = d.pop("trainer", UNSET)
        trainer: TrainerSettings | Unset
        if isinstance(_trainer, Unset):
            trainer = UNSET
        else:
            trainer = TrainerSettings.from_dict(_trainer)

        _split = d.pop("split", UNSET)
        split: TimeSplit | Unset
        if isinstance(_split, Unset):
            split = UNSET
        else:
            split = TimeSplit.from_dict(_split)

        _embedding = d.pop("embedding", UNSET)
        embedding: Embedding | Unset
        if isinstance(_embedding, Unset):
            embedding = UNSET
        else:
            embedding = Embedding.from_dict(_embedding)

        forecast_spec = cls(
            kind=kind,
            objective=objective,
            seed=seed,
            labels=labels,
            callback_url=callback_url,
            algorithm=algorithm,
            params=params,
            stop=stop,
            dataset=dataset,
            simulate=simulate,
            test_dataset=test_dataset,
            network=network,
            trainer=trainer,
            split=split,
            embedding=embedding,
        )

        return forecast_spec
