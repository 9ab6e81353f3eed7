from types import SimpleNamespace

from swarm.numerics import kernel
from workers import kinds
from workers.queue.warm_up import WarmUp


def test_workers_begin_with_different_kinds_and_all_do_everything(monkeypatch):
    monkeypatch.setattr(kernel, "_listeners", [])
    first, second = WarmUp(0).left, WarmUp(1).left
    assert (first[-1]["kind"], second[-1]["kind"]) == ("optimize", "fit")
    everything = [spec for kind in kinds.KINDS.values() for spec in kind.warm_ups()]
    assert sorted(map(str, first)) == sorted(map(str, second)) == sorted(map(str, everything))


def test_a_warm_up_compiles_nothing_while_a_job_waits_and_goes_on_later(monkeypatch):
    monkeypatch.setattr(kernel, "_listeners", listeners := [])
    compiled = []

    def compile_one(_):
        for listener in listeners:
            listener()
        compiled.append("kernel")

    spec = SimpleNamespace(parts=lambda: 0, run=compile_one, resolve=lambda _: spec)
    monkeypatch.setattr(kinds, "parse_spec", lambda _: spec)
    warm_up = WarmUp(0)
    before = list(warm_up.left)
    warm_up.step(job_waits=lambda: True)
    assert (compiled, warm_up.left) == ([], before)
    compile_one("for the job")
    warm_up.step(job_waits=lambda: False)
    assert (len(compiled), warm_up.left) == (2, before[:-1])
