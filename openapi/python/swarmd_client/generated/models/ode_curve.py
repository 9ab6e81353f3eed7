from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.ode_curve_loss import OdeCurveLoss, check_ode_curve_loss
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.ode_curve_derived import OdeCurveDerived
    from ..models.ode_curve_let import OdeCurveLet
    from ..models.ode_curve_observe_type_0 import OdeCurveObserveType0
    from ..models.ode_curve_ode import OdeCurveOde
    from ..models.ode_event import OdeEvent


T = TypeVar("T", bound="OdeCurve")


@_attrs_define
class OdeCurve:
    """Differential equations, and formulas of their states that should reproduce columns. A column
    that has one value in each group is a constant, and may be filled in on just one of the group's
    rows.

        Attributes:
            ode (OdeCurveOde): The states, by the names that formulas use.
            model (None | str | Unset): The formula, in the variables and the dataset's columns.
            target (None | str | Unset): The column to reproduce, or a formula of columns such as `log(y)` or `re + 1j*im`.
            observe (None | OdeCurveObserveType0 | Unset): In place of `model` and `target`: for each column, a formula to
                fit by least squares, or a
                distribution such as `poisson(a*exp(-k*t))` to fit by likelihood. A row may lack some of the
                columns.
            sd (float | None | str | Unset): Known error bars: a number, a column or a formula of columns. Uncertainties
                then come from
                them, and not from the scatter of the residuals.
            weights (None | str | Unset): A column, or a formula of columns such as `1/y^2`, that multiplies each row's
                loss.
            loss (OdeCurveLoss | Unset): How a residual counts. `absolute` and `huber` resist outliers. Default: 'squared'.
            delta (float | None | Unset): The residual, in the target's units, beyond which the Huber loss grows linearly.
                Left out, it
                is 1.345 times the noise, which is estimated from the median residual.
            group (None | str | Unset): A column of labels or numbers that says which curve or experiment each row belongs
                to.
                Variables with `each: true` get a value for each group, and constraints hold in each.
            derived (OdeCurveDerived | Unset): Formulas of the variables, which the result gives with their errors and
                intervals.
            let (OdeCurveLet | Unset): Named constants and sub-expressions, for the formulas and the constraints.
            time (str | Unset): The name of the time in formulas. In a fit, also the column that has each row's time.
                Default: 'time'.
            origin (float | Unset): The time at which the states have their initial values. Default: 0.0.
            events (list[OdeEvent] | Unset): Doses and other sudden changes. Those at the same time happen in this order.
            hold (list[str] | Unset): Columns that keep each value until the next, as a pump's setting does. Any other
                column
                that varies with time is joined by straight lines.
    """

    ode: OdeCurveOde
    model: None | str | Unset = UNSET
    target: None | str | Unset = UNSET
    observe: None | OdeCurveObserveType0 | Unset = UNSET
    sd: float | None | str | Unset = UNSET
    weights: None | str | Unset = UNSET
    loss: OdeCurveLoss | Unset = "squared"
    delta: float | None | Unset = UNSET
    group: None | str | Unset = UNSET
    derived: OdeCurveDerived | Unset = UNSET
    let: OdeCurveLet | Unset = UNSET
    time: str | Unset = "time"
    origin: float | Unset = 0.0
    events: list[OdeEvent] | Unset = UNSET
    hold: list[str] | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        from ..models.ode_curve_observe_type_0 import OdeCurveObserveType0  # noqa: PLC0415

        ode = self.ode.to_dict()

        model: None | str | Unset
        if isinstance(self.model, Unset):
            model = UNSET
        else:
            model = self.model

        target: None | str | Unset
        if isinstance(self.target, Unset):
            target = UNSET
        else:
            target = self.target

        observe: dict[str, Any] | None | Unset
        if isinstance(self.observe, Unset):
            observe = UNSET
        elif isinstance(self.observe, OdeCurveObserveType0):
            observe = self.observe.to_dict()
        else:
            observe = self.observe

        sd: float | None | str | Unset
        if isinstance(self.sd, Unset):
            sd = UNSET
        else:
            sd = self.sd

        weights: None | str | Unset
        if isinstance(self.weights, Unset):
            weights = UNSET
        else:
            weights = self.weights

        loss: str | Unset = UNSET
        if not isinstance(self.loss, Unset):
            loss = self.loss

        delta: float | None | Unset
        if isinstance(self.delta, Unset):
            delta = UNSET
        else:
            delta = self.delta

        group: None | str | Unset
        if isinstance(self.group, Unset):
            group = UNSET
        else:
            group = self.group

        derived: dict[str, Any] | Unset = UNSET
        if not isinstance(self.derived, Unset):
            derived = self.derived.to_dict()

        let: dict[str, Any] | Unset = UNSET
        if not isinstance(self.let, Unset):
            let = self.let.to_dict()

        time = self.time

        origin = self.origin

        events: list[dict[str, Any]] | Unset = UNSET
        if not isinstance(self.events, Unset):
            events = []
            for events_item_data in self.events:
                events_item = events_item_data.to_dict()
                events.append(events_item)

        hold: list[str] | Unset = UNSET
        if not isinstance(self.hold, Unset):
            hold = self.hold

        field_dict: dict[str, Any] = {}

        field_dict.update({"ode": ode})
        if model is not UNSET:
            field_dict["model"] = model
        if target is not UNSET:
            field_dict["target"] = target
        if observe is not UNSET:
            field_dict["observe"] = observe
        if sd is not UNSET:
            field_dict["sd"] = sd
        if weights is not UNSET:
            field_dict["weights"] = weights
        if loss is not UNSET:
            field_dict["loss"] = loss
        if delta is not UNSET:
            field_dict["delta"] = delta
        if group is not UNSET:
            field_dict["group"] = group
        if derived is not UNSET:
            field_dict["derived"] = derived
        if let is not UNSET:
            field_dict["let"] = let
        if time is not UNSET:
            field_dict["time"] = time
        if origin is not UNSET:
            field_dict["origin"] = origin
        if events is not UNSET:
            field_dict["events"] = events
        if hold is not UNSET:
            field_dict["hold"] = hold

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.ode_curve_derived import OdeCurveDerived  # noqa: PLC0415
        from ..models.ode_curve_let import OdeCurveLet  # noqa: PLC0415
        from ..models.ode_curve_observe_type_0 import OdeCurveObserveType0  # noqa: PLC0415
        from ..models.ode_curve_ode import OdeCurveOde  # noqa: PLC0415
        from ..models.ode_event import OdeEvent  # noqa: PLC0415

        d = dict(src_dict)
        ode = OdeCurveOde.from_dict(d.pop("ode"))

        def _parse_model(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        model = _parse_model(d.pop("model", UNSET))

        def _parse_target(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        target = _parse_target(d.pop("target", UNSET))

        def _parse_observe(data: object) -> None | OdeCurveObserveType0 | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                observe_type_0 = OdeCurveObserveType0.from_dict(data)

                return observe_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | OdeCurveObserveType0 | Unset, data)

        observe = _parse_observe(d.pop("observe", UNSET))

        def _parse_sd(data: object) -> float | None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | str | Unset, data)

        sd = _parse_sd(d.pop("sd", UNSET))

        def _parse_weights(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        weights = _parse_weights(d.pop("weights", UNSET))

        _loss = d.pop("loss", UNSET)
        loss: OdeCurveLoss | Unset
        if isinstance(_loss, Unset):
            loss = UNSET
        else:
            loss = check_ode_curve_loss(_loss)

        def _parse_delta(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        delta = _parse_delta(d.pop("delta", UNSET))

        def _parse_group(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        group = _parse_group(d.pop("group", UNSET))

        _derived = d.pop("derived", UNSET)
        derived: OdeCurveDerived | Unset
        if isinstance(_derived, Unset):
            derived = UNSET
        else:
            derived = OdeCurveDerived.from_dict(_derived)

        _let = d.pop("let", UNSET)
        let: OdeCurveLet | Unset
        if isinstance(_let, Unset):
            let = UNSET
        else:
            let = OdeCurveLet.from_dict(_let)

        time = d.pop("time", UNSET)

        origin = d.pop("origin", UNSET)

        _events = d.pop("events", UNSET)
        events: list[OdeEvent] | Unset = UNSET
        if _events is not UNSET:
            events = []
            for events_item_data in _events:
                events_item = OdeEvent.from_dict(events_item_data)

                events.append(events_item)

        hold = cast(list[str], d.pop("hold", UNSET))

        ode_curve = cls(
            ode=ode,
            model=model,
            target=target,
            observe=observe,
            sd=sd,
            weights=weights,
            loss=loss,
            delta=delta,
            group=group,
            derived=derived,
            let=let,
            time=time,
            origin=origin,
            events=events,
            hold=hold,
        )

        return ode_curve
