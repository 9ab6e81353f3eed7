from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.fit_result_device import FitResultDevice, check_fit_result_device
from ..models.fit_result_stopped_by import FitResultStoppedBy, check_fit_result_stopped_by
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.fit_result_best import FitResultBest
    from ..models.fit_result_correlations import FitResultCorrelations
    from ..models.fit_result_dates import FitResultDates
    from ..models.fit_result_derived import FitResultDerived
    from ..models.fit_result_intervals import FitResultIntervals
    from ..models.fit_result_standard_errors import FitResultStandardErrors


T = TypeVar("T", bound="FitResult")


@_attrs_define
class FitResult:
    """The answer of a fit. `value` is the summed loss or, with distributions, minus the log
    likelihood.

    - The table `residuals` has each reading with its `row`, `fitted` value and `residual`.
    - The table `groups` has a row for each group, in the order of first appearance. It holds the
      group's own variables and derived quantities, each with `_standard_error`, `_low` and `_high`,
      and its `loss` and `r2`. In `best`, such a variable is a list in the same order.
    - The table `trajectories` has the states of differential equations on a fine grid.
    - The table `estimates` has the states of a filter's model, from a separate run at `best`.

        Attributes:
            best (FitResultBest): The best point found, by variable.
            value (float | None): The objective at `best`.
            feasible (bool): Whether `best` meets every constraint.
            violation (float | None): By how much `best` misses the constraints, in all.
            evaluations (int): How many points were evaluated.
            invalid_evaluations (int): How many of them gave NaN or infinity. If all did, the job fails.
            iterations (int): How many batches they came in.
            stopped_by (FitResultStoppedBy): The stop rule reached; `optimal` or `infeasible` if that is proved; or
                `converged` if
                independent searches agreed.
            seconds (float): The search's running time.
            standard_errors (FitResultStandardErrors): Each variable's standard error, from the curvature at `best`. It
                allows for equalities but
                not for inequalities, and is null where the variable is fixed, discrete, at a bound or not
                determined. A filter's model has them for up to 20 variables.
            rows (int): How many rows were fitted.
            skipped_rows (int): How many were left out, for want of a value or a weight, or with a group that failed.
            warnings (list[str] | Unset): Sentences on whatever makes the answer doubtful.
            device (FitResultDevice | Unset): `gpu` if the job has used a graphics card since it was last paused. Default:
                'cpu'.
            intervals (FitResultIntervals | Unset): Each variable's 95 % interval, from the likelihood's profile. An end
                that the data leave open
                is null, unless a bound lies close by. A filter's model of over 10 variables gets symmetric
                intervals.
            correlations (FitResultCorrelations | Unset): The correlations between the variables that have a standard error,
                if there are at most 100
                values.
            derived (FitResultDerived | Unset): The quantities under the objective's `derived`.
            rmse (float | None | Unset): The root mean square of a curve's residuals, unweighted, or of a filter's errors.
            r2 (float | None | Unset): The share of the target's variance that a curve explains, unweighted. With `each`
                variables,
                it is measured from each group's own mean.
            chi_square (float | None | Unset): The sum of the squared residuals, each weighted or divided by its standard
                deviation.
            degrees_of_freedom (int | None | Unset): The number of readings, less the number of values that they determine.
            log_likelihood (float | None | Unset): The log likelihood at `best`, with its constants. Least squares stands
                for normal noise, and
                a robust loss has none.
            aic (float | None | Unset): Akaike's information criterion. Of two models of the same rows, the one with the
                lower is
                better.
            bic (float | None | Unset): The Bayesian information criterion, which charges more than `aic` for each variable.
            dates (FitResultDates | Unset): How each column of dates was turned into numbers.
    """

    best: FitResultBest
    value: float | None
    feasible: bool
    violation: float | None
    evaluations: int
    invalid_evaluations: int
    iterations: int
    stopped_by: FitResultStoppedBy
    seconds: float
    standard_errors: FitResultStandardErrors
    rows: int
    skipped_rows: int
    warnings: list[str] | Unset = UNSET
    device: FitResultDevice | Unset = "cpu"
    intervals: FitResultIntervals | Unset = UNSET
    correlations: FitResultCorrelations | Unset = UNSET
    derived: FitResultDerived | Unset = UNSET
    rmse: float | None | Unset = UNSET
    r2: float | None | Unset = UNSET
    chi_square: float | None | Unset = UNSET
    degrees_of_freedom: int | None | Unset = UNSET
    log_likelihood: float | None | Unset = UNSET
    aic: float | None | Unset = UNSET
    bic: float | None | Unset = UNSET
    dates: FitResultDates | Unset = UNSET
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        best = self.best.to_dict()

        value: float | None
        value = self.value

        feasible = self.feasible

        violation: float | None
        violation = self.violation

        evaluations = self.evaluations

        invalid_evaluations = self.invalid_evaluations

        iterations = self.iterations

        stopped_by: str = self.stopped_by

        seconds = self.seconds

        standard_errors = self.standard_errors.to_dict()

        rows = self.rows

        skipped_rows = self.skipped_rows

        warnings: list[str] | Unset = UNSET
        if not isinstance(self.warnings, Unset):
            warnings = self.warnings

        device: str | Unset = UNSET
        if not isinstance(self.device, Unset):
            device = self.device

        intervals: dict[str, Any] | Unset = UNSET
        if not isinstance(self.intervals, Unset):
            intervals = self.intervals.to_dict()

        correlations: dict[str, Any] | Unset = UNSET
        if not isinstance(self.correlations, Unset):
            correlations = self.correlations.to_dict()

        derived: dict[str, Any] | Unset = UNSET
        if not isinstance(self.derived, Unset):
            derived = self.derived.to_dict()

        rmse: float | None | Unset
        if isinstance(self.rmse, Unset):
            rmse = UNSET
        else:
            rmse = self.rmse

        r2: float | None | Unset
        if isinstance(self.r2, Unset):
            r2 = UNSET
        else:
            r2 = self.r2

        chi_square: float | None | Unset
        if isinstance(self.chi_square, Unset):
            chi_square = UNSET
        else:
            chi_square = self.chi_square

        degrees_of_freedom: int | None | Unset
        if isinstance(self.degrees_of_freedom, Unset):
            degrees_of_freedom = UNSET
        else:
            degrees_of_freedom = self.degrees_of_freedom

        log_likelihood: float | None | Unset
        if isinstance(self.log_likelihood, Unset):
            log_likelihood = UNSET
        else:
            log_likelihood = self.log_likelihood

        aic: float | None | Unset
        if isinstance(self.aic, Unset):
            aic = UNSET
        else:
            aic = self.aic

        bic: float | None | Unset
        if isinstance(self.bic, Unset):
            bic = UNSET
        else:
            bic = self.bic

        dates: dict[str, Any] | Unset = UNSET
        if not isinstance(self.dates, Unset):
            dates = self.dates.to_dict()

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "best": best,
                "value": value,
                "feasible": feasible,
                "violation": violation,
                "evaluations": evaluations,
                "invalid_evaluations": invalid_evaluations,
                "iterations": iterations,
                "stopped_by": stopped_by,
                "seconds": seconds,
                "standard_errors": standard_errors,
                "rows": rows,
                "skipped_rows": skipped_rows,
            }
        )
        if warnings is not UNSET:
            field_dict["warnings"] = warnings
        if device is not UNSET:
            field_dict["device"] = device
        if intervals is not UNSET:
            field_dict["intervals"] = intervals
        if correlations is not UNSET:
            field_dict["correlations"] = correlations
        if derived is not UNSET:
            field_dict["derived"] = derived
        if rmse is not UNSET:
            field_dict["rmse"] = rmse
        if r2 is not UNSET:
            field_dict["r2"] = r2
        if chi_square is not UNSET:
            field_dict["chi_square"] = chi_square
        if degrees_of_freedom is not UNSET:
            field_dict["degrees_of_freedom"] = degrees_of_freedom
        if log_likelihood is not UNSET:
            field_dict["log_likelihood"] = log_likelihood
        if aic is not UNSET:
            field_dict["aic"] = aic
        if bic is not UNSET:
            field_dict["bic"] = bic
        if dates is not UNSET:
            field_dict["dates"] = dates

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.fit_result_best import FitResultBest  # noqa: PLC0415
        from ..models.fit_result_correlations import FitResultCorrelations  # noqa: PLC0415
        from ..models.fit_result_dates import FitResultDates  # noqa: PLC0415
        from ..models.fit_result_derived import FitResultDerived  # noqa: PLC0415
        from ..models.fit_result_intervals import FitResultIntervals  # noqa: PLC0415
        from ..models.fit_result_standard_errors import FitResultStandardErrors  # noqa: PLC0415

        d = dict(src_dict)
        best = FitResultBest.from_dict(d.pop("best"))

        def _parse_value(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        value = _parse_value(d.pop("value"))

        feasible = d.pop("feasible")

        def _parse_violation(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        violation = _parse_violation(d.pop("violation"))

        evaluations = d.pop("evaluations")

        invalid_evaluations = d.pop("invalid_evaluations")

        iterations = d.pop("iterations")

        stopped_by = check_fit_result_stopped_by(d.pop("stopped_by"))

        seconds = d.pop("seconds")

        standard_errors = FitResultStandardErrors.from_dict(d.pop("standard_errors"))

        rows = d.pop("rows")

        skipped_rows = d.pop("skipped_rows")

        warnings = cast(list[str], d.pop("warnings", UNSET))

        _device = d.pop("device", UNSET)
        device: FitResultDevice | Unset
        if isinstance(_device, Unset):
            device = UNSET
        else:
            device = check_fit_result_device(_device)

        _intervals = d.pop("intervals", UNSET)
        intervals: FitResultIntervals | Unset
        if isinstance(_intervals, Unset):
            intervals = UNSET
        else:
            intervals = FitResultIntervals.from_dict(_intervals)

        _correlations = d.pop("correlations", UNSET)
        correlations: FitResultCorrelations | Unset
        if isinstance(_correlations, Unset):
            correlations = UNSET
        else:
            correlations = FitResultCorrelations.from_dict(_correlations)

        _derived = d.pop("derived", UNSET)
        derived: FitResultDerived | Unset
        if isinstance(_derived, Unset):
            derived = UNSET
        else:
            derived = FitResultDerived.from_dict(_derived)

        def _parse_rmse(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        rmse = _parse_rmse(d.pop("rmse", UNSET))

        def _parse_r2(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        r2 = _parse_r2(d.pop("r2", UNSET))

        def _parse_chi_square(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        chi_square = _parse_chi_square(d.pop("chi_square", UNSET))

        def _parse_degrees_of_freedom(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        degrees_of_freedom = _parse_degrees_of_freedom(d.pop("degrees_of_freedom", UNSET))

        def _parse_log_likelihood(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        log_likelihood = _parse_log_likelihood(d.pop("log_likelihood", UNSET))

        def _parse_aic(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        aic = _parse_aic(d.pop("aic", UNSET))

        def _parse_bic(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        bic = _parse_bic(d.pop("bic", UNSET))

        _dates = d.pop("dates", UNSET)
        dates: FitResultDates | Unset
        if isinstance(_dates, Unset):
            dates = UNSET
        else:
            dates = FitResultDates.from_dict(_dates)

        fit_result = cls(
            best=best,
            value=value,
            feasible=feasible,
            violation=violation,
            evaluations=evaluations,
            invalid_evaluations=invalid_evaluations,
            iterations=iterations,
            stopped_by=stopped_by,
            seconds=seconds,
            standard_errors=standard_errors,
            rows=rows,
            skipped_rows=skipped_rows,
            warnings=warnings,
            device=device,
            intervals=intervals,
            correlations=correlations,
            derived=derived,
            rmse=rmse,
            r2=r2,
            chi_square=chi_square,
            degrees_of_freedom=degrees_of_freedom,
            log_likelihood=log_likelihood,
            aic=aic,
            bic=bic,
            dates=dates,
        )

        fit_result.additional_properties = d
        return fit_result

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
