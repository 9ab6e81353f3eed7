"""Running an attempt, and recording how it came out."""

from collections.abc import Callable
from contextlib import suppress

from sqlalchemy.exc import DBAPIError

from swarm.driver import Progress
from swarm.errors import InputError
from workers.kinds.base import NextRound, Outcome, Spec, outcome_on
from workers.logs import log
from workers.queue.attempt import Attempt, Interrupted, Stop
from workers.queue.retries import with_retries
from workers.store.leases import LeaseLostError
from workers.store.schema import WHOLE, State
from workers.store.transitions import Ending
from workers.tables import convert

Verdict = Ending | NextRound | bytes | None
"""What comes of a unit. A part gives bytes, or None if it was stopped with nothing to show."""


def execute(attempt: Attempt, spec: Callable[[], Spec]) -> State | None:
    """Do the attempt's work. Returns the job's last state, if this has ended it."""
    verdict: Verdict
    with suppress(LeaseLostError):
        try:
            verdict = _work(attempt, spec())
        except Interrupted:
            with_retries(lambda: attempt.lease.hand_back(attempt.seconds))
            log.info("job handed back", extra={"job": attempt.lease.job.id})
            return None
        except LeaseLostError:
            raise
        except InputError as error:
            # Stopped this early, a search may have nothing to show; that is not its fault.
            verdict = _stopped(attempt) if attempt.cut_short else failure(error)
        except Exception as error:
            log.exception("job raised an error", extra={"job": attempt.lease.job.id})
            attempt.rescue()
            verdict = failure(InputError(f"internal error: {type(error).__name__}: {error}"))
        try:
            return with_retries(lambda: record(attempt, verdict))
        except DBAPIError as error:  # such as an output too large for one cell
            refusal = failure(InputError(f"the database refused the job's output: {error.orig}"))
            return with_retries(lambda: record(attempt, refusal))
    return None


def abandon(attempt: Attempt) -> State | None:
    """Settle an attempt whose job has not heeded its stop."""
    if attempt.stop in (Stop.SHUTDOWN, Stop.LOST):
        attempt.lease.hand_back(attempt.seconds)
        return None
    return record(attempt, _stopped(attempt))


def failure(error: InputError) -> Ending:
    return Ending(State.FAILED, error=error)


def record(attempt: Attempt, verdict: Verdict) -> State | None:
    lease, seconds = attempt.lease, attempt.seconds
    if isinstance(verdict, Ending):
        return lease.finish(verdict, seconds)
    if isinstance(verdict, NextRound):
        lease.begin_round(verdict.state, verdict.parts, verdict.progress.model_dump_json(), seconds)
    else:
        lease.finish_part(verdict, seconds, stop=attempt.stop is Stop.TIME_LIMIT)
    return None


def _work(attempt: Attempt, spec: Spec) -> Verdict:
    lease = attempt.lease
    if lease.part != WHOLE:
        unwanted = attempt.stop in (Stop.CANCEL, Stop.TIME_LIMIT)
        return None if unwanted else spec.run_part(lease.part, attempt)
    if not attempt.gathering:
        return _ending(attempt, outcome_on(attempt.device, lambda: spec.run(attempt.afresh())))
    attempt.cut_short = lease.job.stopping
    gathered = spec.gather(with_retries(lease.parts), attempt)
    if isinstance(gathered, Outcome):
        return _ending(attempt, gathered)
    return _stopped(attempt) if lease.job.stopping else gathered


def _ending(attempt: Attempt, outcome: Outcome) -> Ending:
    state, error = (State.CANCELLED if attempt.cut_short else State.SUCCEEDED), None
    if _timed_out(attempt):
        state, error = State.FAILED, _overtime(attempt)
    last = attempt.progress or Progress.model_validate_json(attempt.lease.job.progress)
    progress = Progress(
        fraction=1 if state is State.SUCCEEDED else last.fraction,
        evaluations=getattr(outcome.result, "evaluations", last.evaluations),
        best_value=getattr(outcome.result, "value", last.best_value),
        eta_seconds=0,
    )
    return Ending(
        state,
        result=outcome.result.model_dump_json(),
        error=error,
        progress=progress.model_dump_json(),
        tables={name: convert.to_bytes(table) for name, table in outcome.tables.items()},
        model=outcome.model,
    )


def _stopped(attempt: Attempt) -> Ending | None:
    """What comes of a unit that was stopped with nothing to show."""
    if attempt.lease.part != WHOLE:
        return None
    timed_out = attempt.stop is Stop.TIME_LIMIT
    return failure(_overtime(attempt)) if timed_out else Ending(State.CANCELLED)


def _timed_out(attempt: Attempt) -> bool:
    return attempt.cut_short and attempt.stop is Stop.TIME_LIMIT


def _overtime(attempt: Attempt) -> InputError:
    return InputError(f"the job ran past the job_seconds limit of {attempt.limits.job_seconds:g}")
