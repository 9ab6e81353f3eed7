"""Optimising what only you can evaluate: the service picks points, and you tell their values."""

import math
import threading
import time
import warnings
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, NamedTuple, Self, overload

from swarmd_client.connection import Connection, log, path
from swarmd_client.errors import RefusedError, ResultWarning, SwarmdError
from swarmd_client.generated.models import Progress
from swarmd_client.jobs import Columns, Frame
from swarmd_client.progress import progress_bar

_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 2.0
_LONGEST_NOTE = 1_000
_PRUNED = object()

Catch = type[Exception] | tuple[type[Exception], ...]


class Trial(NamedTuple):
    """A point to evaluate, and the `id` by which to tell its result."""

    id: str
    point: dict[str, Any]
    """A value for each variable that is present; a NumPy array for one that has a `size`."""


class Recommendation(NamedTuple):
    """The answer of a study, by the model of its trials. With no noise it is the best trial."""

    point: dict[str, Any]
    value: float
    sd: float | None
    """The standard deviation of the error in `value`; None until the noise is known."""
    noise: float | None
    """The standard deviation of one reading."""

    def __str__(self) -> str:
        value = f"{self.value:.6g} ± {self.sd:.2g}" if self.sd else f"{self.value}"
        return f"{value} at {self.point}"


class Study:
    """A study as it stood when last read or told."""

    def __init__(self, http: Connection, document: dict[str, Any]) -> None:
        self._http = http
        self._caught: BaseException | None = None
        self.document: dict[str, Any] = {}
        self._take(document)

    def _take(self, document: dict[str, Any]) -> Self:
        self.document = document = self.document | document
        self.id: str = document["id"]
        self.state: str = document["state"]
        found = document["recommended"]
        self.recommended: Recommendation | None = found and Recommendation(
            _with_arrays(found["point"]), found["value"], found["sd"], found["noise"]
        )
        """None until a value is told, and with several objectives."""
        self.warnings: list[str] = document["warnings"]
        self.best = _with_arrays(document["best"] or {})
        """The point with the best reading, which with noise was partly luck; else empty."""
        self.value: float | None = document["value"]
        self.evaluations: int = document["evaluations"]
        return self

    def __repr__(self) -> str:
        answer = self.recommended or f"{self.evaluations} trials"
        return f"<study {self.id}: {self.state}, {answer}>"

    def optimize(
        self,
        function: Callable[..., Any],
        *,
        workers: int = 1,
        catch: Catch = (),
        progress: bool | None = None,
    ) -> Self:
        """Call `function(**point)` on `workers` threads until the study ends.

        It returns the value, or a mapping of `value` and each output. A generator yields its
        value so far at each step, or `(step, value)`, and is closed early if it falls behind; its
        result is what it returns, or else the last value.

        None, NaN or an exception makes a failed trial; unless it is one to `catch`, the exception
        is then raised. The study keeps every value told, and can go on from here or elsewhere.
        """
        stop, began, before = threading.Event(), time.monotonic(), self.evaluations

        def work() -> None:
            pause = _FIRST_PAUSE
            try:
                while not stop.is_set() and self.state == "running":
                    if show:
                        state = "running" if pause == _FIRST_PAUSE else "waiting for others' trials"
                        show(state, self._progress(before, time.monotonic() - began))
                    if trials := self.ask():
                        self._evaluate(function, trials[0], catch)
                        pause = _FIRST_PAUSE
                    elif self.state == "running":  # The last trials are with others.
                        stop.wait(pause := min(2 * pause, _LONGEST_PAUSE))
            finally:
                stop.set()

        try:
            with progress_bar(progress) as show, ThreadPoolExecutor(workers) as pool:
                others = [pool.submit(work) for _ in range(workers - 1)]
                work()  # On this thread, which Ctrl-C reaches and which a rig's driver may need.
            for other in others:
                other.result()
        except BaseException as error:
            if not isinstance(error, _GoneError):
                error.add_note(f"To go on: client.study({self.id!r}).optimize(...)")
            raise
        if self.refresh().state == "failed":
            cause = f"; the last raised {_described(self._caught)}" if self._caught else ""
            message = f"none of the {self.evaluations} trials of study {self.id} had a value"
            raise SwarmdError(message + cause) from self._caught
        for warning in self.warnings:
            warnings.warn(f"study {self.id}: {warning}", ResultWarning, stacklevel=2)
        return self

    def ask(self, count: int = 1) -> list[Trial]:
        """Points to evaluate. There are none once the study has ended or the rest are pending."""
        answer = self._call("POST", "ask", body={"count": count})
        self._take({"state": answer["state"]})
        return [Trial(trial["id"], _with_arrays(trial["point"])) for trial in answer["trials"]]

    def tell(
        self,
        trial: Trial | str | Mapping[str, Any],
        value: Any,
        outputs: Mapping[str, Any] | None = None,
        note: str | None = None,
    ) -> Self:
        """Give the value of a trial, or of a point of your own. None or NaN says that it failed."""
        which = {"point": trial} if isinstance(trial, Mapping) else {"id": _id(trial)}
        told = which | {"value": _finite(value), "outputs": _measured(outputs), "note": note}
        return self._take(self._call("POST", "tell", body={"trials": [told]}))

    def report(self, trial: Trial | str, step: float, value: float | None) -> bool:
        """Say how a running trial stands. True means stop it; it then needs no `tell`."""
        body = {"id": _id(trial), "step": float(step), "value": _finite(value)}
        return bool(self._call("POST", "report", body=body)["stop"])

    def correct(self, trial: Trial | str, **changes: Any) -> Self:
        """Change a trial's `value`, `outputs` or `note`."""
        for name, plain in (("value", _finite), ("outputs", _measured)):
            if name in changes:
                changes[name] = plain(changes[name])
        return self._take(self._call("PATCH", "trials", _id(trial), body=changes))

    def extend(self, **stop: Any) -> Self:
        """Replace the stop rules, as in `extend(evaluations=80)`. An ended study then goes on."""
        return self._take(self._call("PATCH", body={"stop": stop}))

    def refresh(self) -> Self:
        """Read the study again."""
        return self._take(self._call("GET"))

    def cancel(self) -> Self:
        """Offer no more points, and keep the trials."""
        return self._take(self._call("POST", "cancel"))

    def delete(self) -> None:
        """Delete the study with its trials."""
        self._http.delete(path("studies", self.id))

    @overload
    def table(self, name: str, **axes: str) -> Columns: ...
    @overload
    def table(self, name: str, into: Callable[[Columns], Frame], **axes: str) -> Frame: ...
    def table(self, name: str, into: Any = dict, **axes: str) -> Any:
        """One of the study's `tables`, as for `Job.table`. `x` and `y` choose a `surface`."""
        return into(self._call("GET", "tables", name, params=axes)["columns"])

    def _evaluate(self, function: Callable[..., Any], trial: Trial, catch: Catch) -> None:
        try:
            result = function(**trial.point)
            if isinstance(result, Generator):
                result = self._follow(result, trial)
            told = None if result is _PRUNED else _parts(result)
        except _ServiceError as error:
            raise error.cause from None
        except BaseException as error:
            self.tell(trial, None, note=_described(error))
            if not isinstance(error, catch):
                raise
            if not self._caught:
                log.warning("trial %s failed: %s", trial.id, _described(error))
            self._caught = error
        else:
            self.tell(trial, *told) if told else self.refresh()

    def _follow(self, steps: Generator[Any, None, Any], trial: Trial) -> Any:
        """The result of a generator, unless the service stops it first."""
        value, count = None, 0
        with closing(steps):
            while True:
                try:
                    item, count = next(steps), count + 1
                except StopIteration as end:
                    return value if end.value is None else end.value
                step, value = item if isinstance(item, tuple) else (count, item)
                try:
                    if self.report(trial, step, _parts(value)[0]):
                        return _PRUNED
                except SwarmdError as error:
                    raise _ServiceError(error) from None

    def _progress(self, before: int, seconds: float) -> Progress:
        done, budget = self.evaluations, (self.document["spec"]["stop"] or {}).get("evaluations")
        pace = seconds / (done - before) if done > before else None
        return Progress(
            fraction=done / budget if budget else None,
            evaluations=done,
            best_value=self.recommended.value if self.recommended else None,
            feasible=None,
            hypervolume=None,
            eta_seconds=max(budget - done, 0) * pace if budget and pace else None,
        )

    def _call(self, method: str, *parts: str, **options: Any) -> Any:
        try:
            return self._http.call(method, path("studies", self.id, *parts), **options)
        except RefusedError as error:
            if error.status == 404 and self.id in error.detail:
                raise _GoneError(f"study {self.id} is gone: it has been deleted", 404) from None
            raise


class _GoneError(RefusedError):
    pass


class _ServiceError(Exception):
    """Carries the service's error past `catch`, since it is no failure of the trial."""

    def __init__(self, cause: SwarmdError) -> None:
        self.cause = cause


def spelled(name: str, given: Any) -> Mapping[str, Any]:
    """A variable as a spec has it, from a tuple `(low, high)` or a list of options."""
    if isinstance(given, Mapping):
        return given
    options = [] if isinstance(given, str) else list(given)
    pair = len(options) == 2 and not any(isinstance(option, str) for option in options)
    if pair and not isinstance(given, list | range):
        return {"low": options[0], "high": options[1]}
    if pair:
        low, high = options
        raise ValueError(
            f"{name} could be a range or a choice: write ({low}, {high}) for any number between, "
            f"or {{'type': 'choice', 'values': [{low}, {high}]}} for those two alone"
        )
    if not options or (isinstance(given, tuple) and not isinstance(options[0], str)):
        raise ValueError(f"give {name} as (low, high), as a list of options or as a spec's fields")
    return {"type": "choice", "values": options}


def _id(trial: Trial | str) -> str:
    return trial if isinstance(trial, str) else trial.id


def _described(error: BaseException) -> str:
    words = f"{type(error).__name__}: {error}".removesuffix(": ")[:_LONGEST_NOTE]
    return words.replace("\0", "").encode(errors="replace").decode()


def _parts(result: Any) -> tuple[Any, dict[str, Any] | None, str | None]:
    """The value, outputs and note in what a function returned."""
    if not isinstance(result, Mapping):
        return _finite(result), None, None
    if "value" not in result:
        raise ValueError(f"the function's result has no 'value', only {', '.join(result)}")
    rest = dict(result)
    value, note, outputs = rest.pop("value"), rest.pop("note", None), rest.pop("outputs", {})
    return _finite(value), _measured(rest | outputs), note


def _measured(outputs: Mapping[str, Any] | None) -> dict[str, Any] | None:
    return None if outputs is None else {name: _finite(x) for name, x in outputs.items()}


def _with_arrays(point: dict[str, Any]) -> dict[str, Any]:
    import numpy as np

    return {name: np.array(v) if isinstance(v, list) else v for name, v in point.items()}


def _finite(value: Any) -> float | list[float] | None:
    """One objective's value or a list of several; None unless all are finite."""
    import numpy as np

    numbers: list[float] = np.asarray(value, float).ravel().tolist()
    if not all(map(math.isfinite, numbers)):
        return None
    return numbers[0] if len(numbers) == 1 else numbers
