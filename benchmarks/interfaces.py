"""Every feature with default settings, at three sizes, through every interface.

python -m benchmarks.interfaces [--cluster] [--full] [FEATURE ...]

The sizes are the usual one, a tenth of it and ten times it. A figure is the least of up to five
runs, as many as fit in a tenth of a second. The command line talks to the running service.

Where the first interface takes over half a second, only one of the others is timed, each in its
turn, and over two seconds none: what they add is then lost in the noise. With --full they all are.
"""

import sys
import tempfile
import warnings
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from time import perf_counter

from swarmd_client import Client

from benchmarks.features import FEATURES, Bench, Job
from benchmarks.senders import Http, TypeScript
from benchmarks.service import Rig
from swarm.numerics.kernel import clock

INTERFACES = ("library", "HTTP", "Python", "TypeScript", "command")
_LONG_SECONDS, _LONGEST_SECONDS = 0.5, 2


def seconds(action):
    began = clock()  # It stands still while kernels compile.
    action()
    return clock() - began


def timers(feature, senders):
    """For each interface that has the feature, a function that uses it and gives the seconds."""

    def sending(sender):
        before = sender.seconds
        feature.requests(sender)
        return sender.seconds - before

    own = {"library": feature.library, "Python": feature.python, "command": feature.command}
    found = {name: partial(seconds, action) for name, action in own.items() if action}
    found |= {name: partial(sending, sender) for name, sender in senders.items()}
    return {name: found[name] for name in INTERFACES if name in found}


def least(timer):
    times = [timer()]
    while len(times) < 5 and sum(times) < 0.1:
        times.append(timer())
    return min(times)


def measure(ways, turns):
    first, *others = ways
    times = {first: least(ways[first])}
    if turns and times[first] > _LONG_SECONDS:
        others = [others[next(turns) % len(others)]] if times[first] < _LONGEST_SECONDS else []
    return times | {name: least(ways[name]) for name in others}


def rank(rows):
    print("\nwhat each interface adds to the first, in ms: the median, and the most")
    for name in INTERFACES[1:]:
        added = [
            (1000 * (times[name] - first), f"{feature} {size:,}")
            for (feature, size), times in rows.items()
            if name in [*times][1:] and (first := next(iter(times.values()))) < _LONG_SECONDS
        ]
        if added:
            worst = ", ".join(f"{ms:.0f} on {case}" for ms, case in sorted(added)[:-4:-1])
            print(f"  {name:12}{median(ms for ms, _ in added):6.1f};  {worst}")
    growth = {
        feature: next(iter(rows[feature, 10 * size].values())) / next(iter(times.values()))
        for (feature, size), times in rows.items()
        if size == FEATURES[feature][1]
    }
    ranked = sorted(growth, key=growth.get, reverse=True)
    print("ten times the usual input takes so many times as long")
    print("  " + ", ".join(f"{feature} {growth[feature]:.1f}" for feature in ranked))


def main(*words):
    if unknown := set(words) - {"--cluster", "--full", *FEATURES}:
        sys.exit(f"unknown {sorted(unknown)}; choose from {', '.join(FEATURES)}")
    warnings.simplefilter("ignore")
    began, turns, rows = perf_counter(), None if "--full" in words else count(), {}
    with ExitStack() as stack:
        service = stack.enter_context(Rig(stack, "--cluster" in words).service(workers=1))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        bench, senders = Bench(Client(service.url), folder), {"HTTP": Http(service.url)}
        if TypeScript.available:
            senders["TypeScript"] = TypeScript(service.url, folder)
            stack.enter_context(senders["TypeScript"].process)
        print(f"{'milliseconds':32}" + "".join(f"{name:>12}" for name in INTERFACES))
        for name in [name for name in FEATURES if name in words] or FEATURES:
            make, usual, unit = FEATURES[name]
            for size in (usual // 10, usual, usual * 10):
                ways = timers(feature := make(bench, size), senders)
                # This loads kernels, and for a large request starts a helper process.
                if size < usual or not isinstance(feature, Job):
                    for way in ways.keys() & {"library", "HTTP"}:
                        ways[way]()
                times = rows[name, size] = measure(ways, turns)
                cells = (f"{1000 * times[n]:,.1f}" if n in times else "-" for n in INTERFACES)
                case = f"{name:15}{size:7,} {unit:9}"
                print(case + "".join(f"{cell:>12}" for cell in cells), flush=True)
    rank(rows)
    print(f"measured in {perf_counter() - began:.0f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
