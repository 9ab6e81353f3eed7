"""Studies from Python and from the command line, against a running service."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from swarmd_client import Client, RefusedError, ResultWarning, SwarmdError


@pytest.fixture
def client(served):
    with Client(served.url, key="") as client:
        yield client


def test_a_noisy_function_gets_a_recommendation_with_its_error(client):
    random = np.random.default_rng(0)

    def measure(a, b):
        return 90 - 20 * ((a - 0.3) ** 2 + (b - 0.6) ** 2) + random.normal(0, 2)

    box = {"a": (0, 1), "b": (0, 1)}
    study = client.minimize(measure, box, direction="maximize", evaluations=50, seed=0)
    assert study.recommended.value == pytest.approx(90, abs=3 * study.recommended.sd)
    assert "±" in repr(study)


def test_a_function_may_return_outputs(client):
    def design(width, height):
        return {"value": width * height, "stress": 600 / (width * height**2)}

    fields = {"outputs": ["stress"], "constraints": ["stress <= 100"], "seed": 0}
    study = client.minimize(design, {"width": (1, 5), "height": (1, 5)}, evaluations=25, **fields)
    assert study.recommended.point == pytest.approx({"width": 1, "height": 6**0.5}, abs=0.02)


def test_a_generator_that_falls_behind_is_pruned(client):
    def train(rate):
        for epoch in range(1, 31):
            yield (np.log10(rate) + 2) ** 2 + 1 / epoch

    rate = {"low": 1e-5, "high": 1, "scale": "log"}
    study = client.minimize(train, {"rate": rate}, evaluations=15, seed=0)
    assert study.document["pruned"] >= 1
    assert study.recommended.point["rate"] == pytest.approx(0.01, rel=0.5)


def test_a_list_is_a_choice_unless_it_could_be_a_range(client):
    study = client.create_study({"a": ["p", "q"], "b": [8, 16, 32], "c": (8, 16)})
    kinds = [(v["type"], v["values"]) for v in study.document["spec"]["variables"].values()]
    assert kinds == [("choice", ["p", "q"]), ("choice", [8, 16, 32]), ("real", None)]
    with pytest.raises(ValueError, match=r"write \(32, 64\) for any .* 'values': \[32, 64\]"):
        client.minimize(print, {"m": [32, 64]})


def test_what_was_caught_is_told_and_noted(client):
    def broken(x):
        raise OSError("the pump is off")

    study = client.create_study({"x": (0, 1)}, stop={"evaluations": 2})
    with pytest.raises(SwarmdError, match="the last raised OSError: the pump is off"):
        study.optimize(broken, catch=OSError)
    trials = study.table("trials")
    assert trials["note"] == ["OSError: the pump is off"] * 2
    assert study.correct(trials["id"][0], value=np.float32(2)).recommended.value == 2
    assert study.extend(evaluations=3).optimize(lambda x: 1).value == 1


@pytest.mark.parametrize("steps", [False, True])
def test_a_deleted_study_is_said_to_be_gone(client, steps):
    study = client.create_study({"x": (0, 1)})

    def deleting(x):
        client.study(study.id).delete()
        return (x for _ in range(3)) if steps else x

    with pytest.raises(RefusedError, match="is gone") as raised:
        study.optimize(deleting, catch=Exception)
    assert not hasattr(raised.value, "__notes__")


def test_a_studys_warnings_are_raised(client):
    limited = {"outputs": ["heat"], "constraints": ["heat < 0"], "evaluations": 2}
    with pytest.warns(ResultWarning, match="No trial has met the constraints"):
        client.minimize(lambda x: {"value": x, "heat": 1}, {"x": (0, 1)}, **limited)


def test_the_command_line_starts_from_a_table_and_corrects(served, tmp_path):
    def swarmd(*words):
        command = [Path(sys.executable).with_name("swarmd"), "studies", *words]
        environment = os.environ | {"SWARMD_URL": served.url}
        return subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True
        )

    (tmp_path / "spec.yaml").write_text("variables: {x: {low: 0, high: 4}}")
    (tmp_path / "runs.csv").write_text("x;loss\n1,5;2,5\n3;4\n")
    study = swarmd("create", "spec.yaml", "--data", "runs.csv").stdout.strip()
    [trial] = json.loads(swarmd("ask", study, "--json").stdout)
    assert "recommended: -7.5" in swarmd("tell", study, trial["id"], "-7.5").stdout
    assert "use correct" in swarmd("tell", study, trial["id"], "7.5").stderr
    assert "recommended: 2.5\n  x  1.5" in swarmd("correct", study, trial["id"], "failed").stdout
