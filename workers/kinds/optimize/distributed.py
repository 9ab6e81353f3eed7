"""A search whose slow batches are evaluated by all the workers, as the parts of a round.

Between rounds the search rests in the store, so no worker waits for another. Where a batch is
evaluated has no effect on the result.
"""

import math
import time
from dataclasses import dataclass

import numpy as np

from swarm import state
from swarm.arrays import Floats
from swarm.driver import Progress, poll, timed_progress
from swarm.numerics.kernel import clock
from swarm.search.loop import Search
from swarm.search.objective import Objective
from swarm.state import Stateful
from workers.kinds.base import Context, NextRound

_PART_SECONDS = 0.1  # a part much shorter than this would spend its time in the queue
_MOST_PARTS = 64


@dataclass
class _Round(Stateful):
    search: np.ndarray
    """The bytes of a snapshot."""
    batches: list[Floats]
    began: float
    deadline: float
    """When `stop.seconds` will have passed."""


def evaluate_part(objective: Objective, index: int, context: Context) -> bytes:
    """The results of one part's points, up to the deadline, and the seconds that they took."""
    if context.shared is None or not context.proceed(Progress(), bytes):
        return b""
    shared, began = state.loads(context.shared), clock()
    values, results = shared.batches[index], list[Floats]()
    at_once = getattr(objective.function, "batch", True)
    for points in np.array_split(values, 1 if at_once else values.shape[1], axis=1):
        if time.time() > shared.deadline and (index or results):  # a search needs one result
            break
        results.append(objective.function(points))
    return state.dumps([np.hstack(results), clock() - began]) if results else b""


def advance(search: Search, parts: list[bytes | None], context: Context) -> NextRound | None:
    """Tell the last round's results, then search here while that is quick. None at the end."""
    pace = math.inf  # seconds per evaluation
    if context.checkpoint:
        search.restore(context.checkpoint)
    elif context.shared:
        pace = _tell(search, state.loads(context.shared), parts)
    while poll(search, context, search.stop.seconds):
        values, began = search.ask(), clock()
        count = values.shape[1]
        if pace * count > 2 * _PART_SECONDS:
            shares = int(min(pace * count / _PART_SECONDS, count, _MOST_PARTS))
            batches = [part.copy() for part in np.array_split(values, shares, axis=1)]
            now, left = time.time(), (search.stop.seconds or math.inf) - search.seconds
            saved = _Round(np.frombuffer(search.snapshot(), np.uint8), batches, now, now + left)
            return NextRound(
                state.dumps(saved), shares, timed_progress(search, search.stop.seconds)
            )
        search.tell(search.objective.function(values))
        search.seconds += (seconds := clock() - began)
        pace = seconds / count
    return None


def _tell(search: Search, last: _Round, parts: list[bytes | None]) -> float:
    search.restore(last.search.tobytes())
    search.seconds += max(time.time() - last.began, 0)
    done = {place: state.loads(part) for place, part in enumerate(parts) if part}
    evaluated = [last.batches[place][:, : done[place][0].shape[-1]] for place in done]
    if sum(batch.shape[1] for batch in evaluated) < sum(batch.shape[1] for batch in last.batches):
        search.cancel(np.hstack(evaluated) if done else None)
        if time.time() > last.deadline:
            search.stopped_by = "seconds"
    if not done:
        return math.inf
    results = np.hstack([results for results, _ in done.values()])
    search.tell(results)
    return float(sum(seconds for _, seconds in done.values()) / results.shape[-1])
