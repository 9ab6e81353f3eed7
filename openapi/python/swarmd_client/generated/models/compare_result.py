from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.compare_result_device import CompareResultDevice, check_compare_result_device
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.compare_result_metrics import CompareResultMetrics
    from ..models.compare_result_ranks import CompareResultRanks
    from ..models.compare_result_wins import CompareResultWins


T = TypeVar("T", bound="CompareResult")


@_attrs_define
class CompareResult:
    """The ranks of the algorithms. Results that agree to 12 digits count as equal. After a cancel,
    the ranks and tests use only the seeds that every algorithm finished.

    - The table `runs` has each run's `seed`, `value`, `seconds`, `evaluations` and `error`. The
      seed repeats the run as a job of its own.
    - The table `summary` has the `mean`, `sd`, `median`, `best`, `worst`, mean `seconds` and
      `evaluations`, and `failures` of each algorithm on each problem.
    - The table `tests` has the rank-sum test's `p`, `p_holm` and `verdict`. Its `z` is the
      difference of the means over √(sd²/n + sd₀²/n), and `z_better` says that this is below −1.645.
    - The table `curves` has the `mean` and `median` of the best value so far, at 24 budgets for
      each power of ten.

        Attributes:
            baseline (str): The first algorithm, against which the others are tested.
            metrics (CompareResultMetrics): For each problem, the field of its result that was compared.
            ranks (CompareResultRanks): Each algorithm's Friedman rank: its mean place over the problems, by median. 1 is
                best.
            friedman_p (float | None): The p-value of the ranks being alike; null without two problems and three algorithms.
            wins (CompareResultWins): How each of the other algorithms fares against the baseline.
            runs (int): How many runs were made in all.
            failures (int): How many of them failed or found nothing feasible. They rank last, and are in no mean.
            warnings (list[str] | Unset): Sentences on whatever makes the answer doubtful.
            device (CompareResultDevice | Unset): `gpu` if the job has used a graphics card since it was last paused.
                Default: 'cpu'.
    """

    baseline: str
    metrics: CompareResultMetrics
    ranks: CompareResultRanks
    friedman_p: float | None
    wins: CompareResultWins
    runs: int
    failures: int
    warnings: list[str] | Unset = UNSET
    device: CompareResultDevice | Unset = "cpu"
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        baseline = self.baseline

        metrics = self.metrics.to_dict()

        ranks = self.ranks.to_dict()

        friedman_p: float | None
        friedman_p = self.friedman_p

        wins = self.wins.to_dict()

        runs = self.runs

        failures = self.failures

        warnings: list[str] | Unset = UNSET
        if not isinstance(self.warnings, Unset):
            warnings = self.warnings

        device: str | Unset = UNSET
        if not isinstance(self.device, Unset):
            device = self.device

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "baseline": baseline,
                "metrics": metrics,
                "ranks": ranks,
                "friedman_p": friedman_p,
                "wins": wins,
                "runs": runs,
                "failures": failures,
            }
        )
        if warnings is not UNSET:
            field_dict["warnings"] = warnings
        if device is not UNSET:
            field_dict["device"] = device

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.compare_result_metrics import CompareResultMetrics  # noqa: PLC0415
        from ..models.compare_result_ranks import CompareResultRanks  # noqa: PLC0415
        from ..models.compare_result_wins import CompareResultWins  # noqa: PLC0415

        d = dict(src_dict)
        baseline = d.pop("baseline")

        metrics = CompareResultMetrics.from_dict(d.pop("metrics"))

        ranks = CompareResultRanks.from_dict(d.pop("ranks"))

        def _parse_friedman_p(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        friedman_p = _parse_friedman_p(d.pop("friedman_p"))

        wins = CompareResultWins.from_dict(d.pop("wins"))

        runs = d.pop("runs")

        failures = d.pop("failures")

        warnings = cast(list[str], d.pop("warnings", UNSET))

        _device = d.pop("device", UNSET)
        device: CompareResultDevice | Unset
        if isinstance(_device, Unset):
            device = UNSET
        else:
            device = check_compare_result_device(_device)

        compare_result = cls(
            baseline=baseline,
            metrics=metrics,
            ranks=ranks,
            friedman_p=friedman_p,
            wins=wins,
            runs=runs,
            failures=failures,
            warnings=warnings,
            device=device,
        )

        compare_result.additional_properties = d
        return compare_result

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
