from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.cluster_objective import ClusterObjective
    from ..models.cluster_spec_labels_type_0 import ClusterSpecLabelsType0
    from ..models.cluster_spec_params import ClusterSpecParams
    from ..models.dataset import Dataset
    from ..models.simulated_postures import SimulatedPostures
    from ..models.stop import Stop


T = TypeVar("T", bound="ClusterSpec")


@_attrs_define
class ClusterSpec:
    """Group a dataset's rows around centres.

    Attributes:
        kind (Literal['cluster']): The kind of job.
        seed (int | Unset): Makes the result repeatable. Drawn at random if left out.
        labels (ClusterSpecLabelsType0 | list[str] | Unset): Your own tags, by which the job list can be filtered.
        callback_url (None | str | Unset): Gets a signed POST when the job ends. Its host must be one that the operator
            has listed.
        algorithm (str | Unset): One of those that `GET /v1/algorithms` lists for this kind. Default: 'auto'.
        params (ClusterSpecParams | Unset): The algorithm's settings, checked against its schema.
        stop (Stop | Unset): When to stop. The first rule reached wins. With no `evaluations`, `iterations` or
            `seconds`,
            `auto` decides by itself, and any other optimiser gets 15,000 evaluations plus 5,000 for each
            variable, up to a million.
        objective (ClusterObjective | Unset): How many clusters, of which columns, and by what cost.
        dataset (Dataset | None | Unset): The rows to cluster.
        simulate (None | SimulatedPostures | Unset): Made-up rows to cluster instead.
    """

    kind: Literal["cluster"]
    seed: int | Unset = UNSET
    labels: ClusterSpecLabelsType0 | list[str] | Unset = UNSET
    callback_url: None | str | Unset = UNSET
    algorithm: str | Unset = "auto"
    params: ClusterSpecParams | Unset = UNSET
    stop: Stop | Unset = UNSET
    objective: ClusterObjective | Unset = UNSET
    dataset: Dataset | None | Unset = UNSET
    simulate: None | SimulatedPostures | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        from ..models.cluster_spec_labels_type_0 import ClusterSpecLabelsType0  # noqa: PLC0415
        from ..models.dataset import Dataset  # noqa: PLC0415
        from ..models.simulated_postures import SimulatedPostures  # noqa: PLC0415

        kind = self.kind

        seed = self.seed

        labels: dict[str, Any] | list[str] | Unset
        if isinstance(self.labels, Unset):
            labels = UNSET
        elif isinstance(self.labels, ClusterSpecLabelsType0):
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

        objective: dict[str, Any] | Unset = UNSET
        if not isinstance(self.objective, Unset):
            objective = self.objective.to_dict()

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
        elif isinstance(self.simulate, SimulatedPostures):
            simulate = self.simulate.to_dict()
        else:
            simulate = self.simulate

        field_dict: dict[str, Any] = {}

        field_dict.update({"kind": kind})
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
        if objective is not UNSET:
            field_dict["objective"] = objective
        if dataset is not UNSET:
            field_dict["dataset"] = dataset
        if simulate is not UNSET:
            field_dict["simulate"] = simulate

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.cluster_objective import ClusterObjective  # noqa: PLC0415
        from ..models.cluster_spec_labels_type_0 import ClusterSpecLabelsType0  # noqa: PLC0415
        from ..models.cluster_spec_params import ClusterSpecParams  # noqa: PLC0415
        from ..models.dataset import Dataset  # noqa: PLC0415
        from ..models.simulated_postures import SimulatedPostures  # noqa: PLC0415
        from ..models.stop import Stop  # noqa: PLC0415

        d = dict(src_dict)
        kind = cast(Literal["cluster"], d.pop("kind"))
        if kind != "cluster":
            raise ValueError(f"kind must match const 'cluster', got '{kind}'")

        seed = d.pop("seed", UNSET)

        def _parse_labels(data: object) -> ClusterSpecLabelsType0 | list[str] | Unset:
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                labels_type_0 = ClusterSpecLabelsType0.from_dict(data)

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
        params: ClusterSpecParams | Unset
        if isinstance(_params, Unset):
            params = UNSET
        else:
            params = ClusterSpecParams.from_dict(_params)

        _stop = d.pop("stop", UNSET)
        stop: Stop | Unset
        if isinstance(_stop, Unset):
            stop = UNSET
        else:
            stop = Stop.from_dict(_stop)

        _objective = d.pop("objective", UNSET)
        objective: ClusterObjective | Unset
        if isinstance(_objective, Unset):
            objective = UNSET
        else:
            objective = ClusterObjective.from_dict(_objective)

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

        def _parse_simulate(data: object) -> None | SimulatedPostures | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                simulate_type_0 = SimulatedPostures.from_dict(data)

                return simulate_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | SimulatedPostures | Unset, data)

        simulate = _parse_simulate(d.pop("simulate", UNSET))

        cluster_spec = cls(
            kind=kind,
            seed=seed,
            labels=labels,
            callback_url=callback_url,
            algorithm=algorithm,
            params=params,
            stop=stop,
            objective=objective,
            dataset=dataset,
            simulate=simulate,
        )

        return cluster_spec
