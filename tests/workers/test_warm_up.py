from types import SimpleNamespace

from swarm.numerics import kernel
from workers import kinds
from workers.queue.warm_up import WarmUp, for_one_job, for_service


def test_workers_begin_with_different_kinds_and_all_do_everything():
    first, second = for_service(0), for_service(1)
    assert (first[0]["kind"], second[0]["kind"]) == ("optimize", "fit")
    assert (for_one_job("fit"), for_one_job("fitt")) == (second[:1], [])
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
    warm_up = WarmUp(before := for_service(0))
    warm_up.step(job_waits=lambda: True)
    assert (compiled, list(warm_up.left)) == ([], before)
    compile_one("for the job")
    warm_up.step(job_waits=lambda: False)
    assert (len(compiled), list(warm_up.left)) == (2, before[1:])
