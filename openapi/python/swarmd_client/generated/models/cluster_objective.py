from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.cluster_objective_cost import ClusterObjectiveCost, check_cluster_objective_cost
from ..types import UNSET, Unset

T = TypeVar("T", bound="ClusterObjective")


@_attrs_define
class ClusterObjective:
    """How many clusters, of which columns, and by what cost.

    Attributes:
        clusters (int | list[int] | None | Unset): How many centres, or `[low, high]` for the job to choose in; by
            default from 2 to 20.
        features (list[str] | None | Unset): The columns to cluster by; by default every numeric one that has no other
            use.
        exclude (list[str] | Unset): Columns not to use. Identifiers are added unless `features` is given.
        cost (ClusterObjectiveCost | Unset): What to make least. `distance` is the sum of the rows' distances to their
            centres, which
            resists outliers. `squared` is the sum of their squares, the cost of k-means. Default: 'distance'.
        labels (None | str | Unset): A column of known classes to score the clusters against. The search never sees it.
        standardize (bool | None | Unset): Whether to divide each feature by its standard deviation; by default, if
            their scales differ
            widely. Centres stay in the data's units, while `value` and distances are then in deviations.
    """

    clusters: int | list[int] | None | Unset = UNSET
    features: list[str] | None | Unset = UNSET
    exclude: list[str] | Unset = UNSET
    cost: ClusterObjectiveCost | Unset = "distance"
    labels: None | str | Unset = UNSET
    standardize: bool | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        clusters: int | list[int] | None | Unset
        if isinstance(self.clusters, Unset):
            clusters = UNSET
        elif isinstance(self.clusters, list):
            clusters = self.clusters

        else:
            clusters = self.clusters

        features: list[str] | None | Unset
        if isinstance(self.features, Unset):
            features = UNSET
        elif isinstance(self.features, list):
            features = self.features

        else:
            features = self.features

        exclude: list[str] | Unset = UNSET
        if not isinstance(self.exclude, Unset):
            exclude = self.exclude

        cost: str | Unset = UNSET
        if not isinstance(self.cost, Unset):
            cost = self.cost

        labels: None | str | Unset
        if isinstance(self.labels, Unset):
            labels = UNSET
        else:
            labels = self.labels

        standardize: bool | None | Unset
        if isinstance(self.standardize, Unset):
            standardize = UNSET
        else:
            standardize = self.standardize

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if clusters is not UNSET:
            field_dict["clusters"] = clusters
        if features is not UNSET:
            field_dict["features"] = features
        if exclude is not UNSET:
            field_dict["exclude"] = exclude
        if cost is not UNSET:
            field_dict["cost"] = cost
        if labels is not UNSET:
            field_dict["labels"] = labels
        if standardize is not UNSET:
            field_dict["standardize"] = standardize

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)

        def _parse_clusters(data: object) -> int | list[int] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                clusters_type_1 = cast(list[int], data)

                return clusters_type_1
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(int | list[int] | None | Unset, data)

        clusters = _parse_clusters(d.pop("clusters", UNSET))

        def _parse_features(data: object) -> list[str] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                features_type_0 = cast(list[str], data)

                return features_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[str] | None | Unset, data)

        features = _parse_features(d.pop("features", UNSET))

        exclude = cast(list[str], d.pop("exclude", UNSET))

        _cost = d.pop("cost", UNSET)
        cost: ClusterObjectiveCost | Unset
        if isinstance(_cost, Unset):
            cost = UNSET
        else:
            cost = check_cluster_objective_cost(_cost)

        def _parse_labels(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        labels = _parse_labels(d.pop("labels", UNSET))

        def _parse_standardize(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        standardize = _parse_standardize(d.pop("standardize", UNSET))

        cluster_objective = cls(clusters=clusters, features=features, exclude=exclude, cost=cost, labels=labels, standardize=standardize)

        return cluster_objective
