import json
import shutil
import subprocess

import pytest

from harness.servers import ROOT
from tests.servers import blocks

PACKAGE = ROOT / "openapi/typescript"


@pytest.fixture(scope="module")
def node(served, require, tmp_path_factory):
    """Runs Node where the client, the manual's example and live.ts have been compiled."""
    tools, folder = PACKAGE / "node_modules", tmp_path_factory.mktemp("typescript")
    require(shutil.which("node") and tools.is_dir(), "TypeScript (see `make drift`)")
    for file in (*PACKAGE.glob("*.ts"), *PACKAGE.glob("*.json"), ROOT / "tests/clients/live.ts"):
        shutil.copy(file, folder)
    [example] = blocks("docs/sdk.md", "ts")
    (folder / "manual.ts").write_text(example.replace("http://127.0.0.1:8000", served.url))
    (folder / "node_modules").symlink_to(tools)
    subprocess.run([tools / ".bin/tsc"], cwd=folder, check=True)
    return lambda *arguments: subprocess.check_output(["node", *arguments, served.url], cwd=folder)


def live(node, function):
    script = f"""
        import {{ {function} }} from "./dist/live.js";
        console.log(JSON.stringify(await {function}(process.argv[1])));
    """
    return json.loads(node("--input-type=module", "--eval", script))


def test_the_manuals_example_runs(node):
    assert b"x: [" in node("dist/manual.js")


def test_a_stream_is_made_fed_listed_read_and_deleted(node):
    # With a prior and readings of equal variance, the estimate is their mean.
    assert live(node, "stream") == {
        "first": pytest.approx([1, 1]),
        "again": pytest.approx([1, 1]),
        "rows": 3,
        "last": pytest.approx(2),
        "z": [None, 4],
        "gone": 404,
    }


def test_uploads_fits_predictions_and_studies_work_and_warn(node):
    seen = live(node, "drive")
    assert "row 2 is blank" in seen.pop("doubt")
    assert seen.pop("prediction")["columns"]["y"] == pytest.approx([21.5])
    assert seen == {
        "best": pytest.approx({"a": 2, "b": 1.5}),
        "r2": pytest.approx(1),
        "study": {"n": 4},
        "refusal": "objective.target",
        "warning": "column 2 repeats the name 'x'; called it 'x_2'",
    }
