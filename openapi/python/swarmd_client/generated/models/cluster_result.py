from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.cluster_result_device import ClusterResultDevice, check_cluster_result_device
from ..models.cluster_result_stopped_by import ClusterResultStoppedBy, check_cluster_result_stopped_by
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.cluster_candidate import ClusterCandidate
    from ..models.cluster_result_left_out import ClusterResultLeftOut


T = TypeVar("T", bound="ClusterResult")


@_attrs_define
class ClusterResult:
    """The clusters that were found.

    - The table `assignments` has each `row` (from 1), its `cluster` (from 0), its `distance` and
      any `label`.
    - The table `history` has the best cost by evaluations, and `simulated` has any made-up rows.

        Attributes:
            centers (list[list[float]]): One list for each cluster, in the order and the units of `features`.
            features (list[str]): The columns clustered by.
            value (float): The cost of `centers` over all rows.
            sizes (list[int]): How many rows each cluster has.
            rows (int): How many rows were clustered.
            skipped_rows (int): How many rows have no cluster, because every feature is missing there.
            missing_values (int): How many of the features' values are missing. They add nothing to a distance.
            evaluations (int): How many sets of centres were measured on all the rows. `auto` and `kmeans` count only their
                local minima, so limit them with `stop.seconds` or `stop.target`.
            stopped_by (ClusterResultStoppedBy): The stop rule reached, or `converged` if the algorithm saw no use in going
                on.
            seconds (float): The search's running time.
            warnings (list[str] | Unset): Sentences on whatever makes the answer doubtful.
            device (ClusterResultDevice | Unset): `gpu` if the job has used a graphics card since it was last paused.
                Default: 'cpu'.
            clusters (int | None | Unset): How many clusters there are.
            candidates (list[ClusterCandidate] | Unset): If the job chose that number, the ones that it tried.
            standardized (bool | Unset): Whether each was divided by its standard deviation, which is then the unit of
                `value`. Default: False.
            left_out (ClusterResultLeftOut | Unset): The identifiers that were not clustered by, each with the reason.
            accuracy (float | None | Unset): The share of labelled rows whose cluster stands for their class, under the best
                matching.
            matching (list[float | None | str] | None | Unset): The class that each cluster stands for; null for a cluster
                that is left over.
    """

    centers: list[list[float]]
    features: list[str]
    value: float
    sizes: list[int]
    rows: int
    skipped_rows: int
    missing_values: int
    evaluations: int
    stopped_by: ClusterResultStoppedBy
    seconds: float
    warnings: list[str] | Unset = UNSET
    device: ClusterResultDevice | Unset = "cpu"
    clusters: int | None | Unset = UNSET
    candidates: list[ClusterCandidate] | Unset = UNSET
    standardized: bool | Unset = False
    left_out: ClusterResultLeftOut | Unset = UNSET
    accuracy: float | None | Unset = UNSET
    matching: list[float | None | str] | None | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        centers = []
        for centers_item_data in self.centers:
            centers_item = centers_item_data

            centers.append(centers_item)

        features = self.features

        value = self.value

        sizes = self.sizes

        rows = self.rows

        skipped_rows = self.skipped_rows

        missing_values = self.missing_values

        evaluations = self.evaluations

        stopped_by: str = self.stopped_by

        seconds = self.seconds

        warnings: list[str] | Unset = UNSET
        if not isinstance(self.warnings, Unset):
            warnings = self.warnings

        device: str | Unset = UNSET
        if not isinstance(self.device, Unset):
            device = self.device

        clusters: int | None | Unset
        if isinstance(self.clusters, Unset):
            clusters = UNSET
        else:
            clusters = self.clusters

        candidates: list[dict[str, Any]] | Unset = UNSET
        if not isinstance(self.candidates, Unset):
            candidates = []
            for candidates_item_data in self.candidates:
                candidates_item = candidates_item_data.to_dict()
                candidates.append(candidates_item)

        standardized = self.standardized

        left_out: dict[str, Any] | Unset = UNSET
        if not isinstance(self.left_out, Unset):
            left_out = self.left_out.to_dict()

        accuracy: float | None | Unset
        if isinstance(self.accuracy, Unset):
            accuracy = UNSET
        else:
            accuracy = self.accuracy

        matching: list[float | None | str] | None | Unset
        if isinstance(self.matching, Unset):
            matching = UNSET
        elif isinstance(self.matching, list):
            matching = []
            for matching_type_0_item_data in self.matching:
                matching_type_0_item: float | None | str
                matching_type_0_item = matching_type_0_item_data
                matching.append(matching_type_0_item)

        else:
            matching = self.matching

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "centers": centers,
                "features": features,
                "value": value,
                "sizes": sizes,
                "rows": rows,
                "skipped_rows": skipped_rows,
                "missing_values": missing_values,
                "evaluations": evaluations,
                "stopped_by": stopped_by,
                "seconds": seconds,
            }
        )
        if warnings is not UNSET:
            field_dict["warnings"] = warnings
        if device is not UNSET:
            field_dict["device"] = device
        if clusters is not UNSET:
            field_dict["clusters"] = clusters
        if candidates is not UNSET:
            field_dict["candidates"] = candidates
        if standardized is not UNSET:
            field_dict["standardized"] = standardized
        if left_out is not UNSET:
            field_dict["left_out"] = left_out
        if accuracy is not UNSET:
            field_dict["accuracy"] = accuracy
        if matching is not UNSET:
            field_dict["matching"] = matching

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.cluster_candidate import ClusterCandidate  # noqa: PLC0415
        from ..models.cluster_result_left_out import ClusterResultLeftOut  # noqa: PLC0415

        d = dict(src_dict)
        centers = []
        _centers = d.pop("centers")
        for centers_item_data in _centers:
            centers_item = cast(list[float], centers_item_data)

            centers.append(centers_item)

        features = cast(list[str], d.pop("features"))

        value = d.pop("value")

        sizes = cast(list[int], d.pop("sizes"))

        rows = d.pop("rows")

        skipped_rows = d.pop("skipped_rows")

        missing_values = d.pop("missing_values")

        evaluations = d.pop("evaluations")

        stopped_by = check_cluster_result_stopped_by(d.pop("stopped_by"))

        seconds = d.pop("seconds")

        warnings = cast(list[str], d.pop("warnings", UNSET))

        _device = d.pop("device", UNSET)
        device: ClusterResultDevice | Unset
        if isinstance(_device, Unset):
            device = UNSET
        else:
            device = check_cluster_result_device(_device)

        def _parse_clusters(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        clusters = _parse_clusters(d.pop("clusters", UNSET))

        _candidates = d.pop("candidates", UNSET)
        candidates: list[ClusterCandidate] | Unset = UNSET
        if _candidates is not UNSET:
            candidates = []
            for candidates_item_data in _candidates:
                candidates_item = ClusterCandidate.from_dict(candidates_item_data)

                candidates.append(candidates_item)

        standardized = d.pop("standardized", UNSET)

        _left_out = d.pop("left_out", UNSET)
        left_out: ClusterResultLeftOut | Unset
        if isinstance(_left_out, Unset):
            left_out = UNSET
        else:
            left_out = ClusterResultLeftOut.from_dict(_left_out)

        def _parse_accuracy(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        accuracy = _parse_accuracy(d.pop("accuracy", UNSET))

        def _parse_matching(data: object) -> list[float | None | str] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                matching_type_0 = []
                _matching_type_0 = data
                for matching_type_0_item_data in _matching_type_0:

                    def _parse_matching_type_0_item(data: object) -> float | None | str:
                        if data is None:
                            return data
                        return cast(float | None | str, data)

                    matching_type_0_item = _parse_matching_type_0_item(matching_type_0_item_data)

                    matching_type_0.append(matching_type_0_item)

                return matching_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[float | None | str] | None | Unset, data)

        matching = _parse_matching(d.pop("matching", UNSET))

        cluster_result = cls(
            centers=centers,
            features=features,
            value=value,
            sizes=sizes,
            rows=rows,
            skipped_rows=skipped_rows,
            missing_values=missing_values,
            evaluations=evaluations,
            stopped_by=stopped_by,
            seconds=seconds,
            warnings=warnings,
            device=device,
            clusters=clusters,
            candidates=candidates,
            standardized=standardized,
            left_out=left_out,
            accuracy=accuracy,
            matching=matching,
        )

        cluster_result.additional_properties = d
        return cluster_result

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
