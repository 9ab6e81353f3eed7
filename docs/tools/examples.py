"""Runs a page's examples from the top down, as a reader would, against a live service.

| A code block | Is |
|---|---|
| `sh` | Run by Bash, except for the lines that install, build or serve. Variables carry on |
| `python` | Run in this process. Names carry on |
| `yaml` that starts `# NAME.yaml` | Saved under that name |
| `yaml` that starts `kind:` | Given to `swarmd run` |
| `text` | Some of the lines that the block before it printed, in their order |
| `text roughly` | The same, where the numbers depend on the kind of CPU |

An image `pictures/ANYTHING-PLOT.svg` is that plot of the newest job, study or stream.
"""

import contextlib
import io
import math
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

from harness.servers import ROOT, Swarmd, clean_environment
from tests.servers import OFFLINE, PIP

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]

_PART = re.compile(
    r"(?ms)^```(?P<language>[\w ]*)\n(?P<code>.*?)^```|(?P<picture>[\w/]*pictures/[\w-]+\.svg)"
)
_SETUP = re.compile(r"(?m)^(make|pip|docker|swarmd serve|cd openapi)\b.*\n")
_ID = re.compile(r"\b[0-9a-f]{20}\b")
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")
_TOLERANCES = {"text": 1e-3, "text roughly": 0.2}


class Output(NamedTuple):
    shown: str
    printed: str
    tolerance: float
    span: tuple[int, int]
    """Where `shown` stands in the page."""

    def wrong_lines(self) -> list[str]:
        """Those that are shown and were not printed."""
        return [line for line, real in self._pairs(self.tolerance) if real is None]

    def corrected(self) -> str:
        """`shown` with today's numbers. An empty block gets all that was printed."""
        if self.shown and not self._replace(tolerance=_TOLERANCES["text"]).wrong_lines():
            return self.shown
        lines = [line if real is None else real for line, real in self._pairs(math.inf)]
        return "".join(f"{line}\n" for line in lines) or self.printed

    def _pairs(self, tolerance: float) -> Iterator[tuple[str, str | None]]:
        rest = self.printed.splitlines()
        for line in self.shown.splitlines():
            alike = (i for i, real in enumerate(rest) if _agree(line, real, tolerance))
            place = next(alike, None) if line else None
            if place is None:
                yield line, None if line else ""
            else:
                yield line, rest[place]
                rest = rest[place + 1 :]


class Picture(NamedTuple):
    file: Path
    plots: str
    """The path under which the service lists the plots of what it shows."""

    @property
    def name(self) -> str:
        return self.file.stem.rpartition("-")[2]


def has_examples(page: Path) -> bool:
    return bool(re.search(r"(?m)^```(sh|python|yaml)$", page.read_text()))


@contextlib.contextmanager
def serve(folder: Path) -> Iterator[Swarmd]:
    """A service that has the example plugin."""
    site = folder / "site"
    plugin = shutil.copytree(ROOT / "examples/plugin", folder / "plugin")
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, plugin], check=True)
    service = Swarmd(folder, "serve", workers=1)
    service.environment["PYTHONPATH"] += f"{os.pathsep}{site}"
    with service:
        yield service.ready()


def run(page: Path, service: Swarmd, folder: Path) -> Iterator[Output | Picture]:
    """Run the page's examples in an empty `folder`, and give what it shows of them."""
    (folder / "examples").symlink_to(ROOT / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = clean_environment() | {"PATH": path, "SWARMD_URL": service.url}
    names: dict[str, Any] = {}
    printed = ""
    for part in _PART.finditer(page.read_text()):
        language = part["language"]
        code = (part["code"] or "").replace("http://127.0.0.1:8000", service.url)
        if part["picture"]:
            yield Picture(page.parent / part["picture"], f"{_newest(service)}/plots")
        elif language in _TOLERANCES:
            yield Output(code, printed, _TOLERANCES[language], part.span("code"))
        elif language == "python":
            printed = _python(code, names, service, folder)
        elif language == "sh":
            printed = _bash(_SETUP.sub("", code), variables, folder)
        elif language == "yaml" and (saved := re.match(r"# (\S+\.yaml)\n", code)):
            (folder / saved[1]).write_text(code)
        elif language == "yaml" and code.startswith("kind:"):
            printed = _bash(f"swarmd run - <<'END'\n{code}END", variables, folder)
        elif language == "yaml":
            raise ValueError(f"{page.name} has a spec that nothing would run:\n{code}")


def _agree(shown: str, real: str, tolerance: float) -> bool:
    """Whether two lines have the same words, and numbers that are alike. Ids may differ."""
    lines = [_ID.sub("id", line) for line in (shown, real)]
    words = [_NUMBER.sub("0", line).split() for line in lines]
    numbers = [map(float, _NUMBER.findall(line)) for line in lines]
    return words[0] == words[1] and all(
        math.isclose(one, other, rel_tol=tolerance, abs_tol=1e-9)
        for one, other in zip(*numbers, strict=True)
    )


def _bash(code: str, variables: dict[str, str], folder: Path) -> str:
    """What `code` prints. The variables that it sets are added to `variables`."""
    script = f"{code}\nenv -0 > .variables".replace("curl ", "curl --fail ")
    done = subprocess.run(
        ["bash", "-aeuo", "pipefail", "-c", script],
        cwd=folder,
        env=variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{code}\nended with status {done.returncode}:\n{done.stdout}")
    pairs = (folder / ".variables").read_text().split("\0")[:-1]
    variables.update(pair.split("=", 1) for pair in pairs)
    return done.stdout


def _python(code: str, names: dict[str, Any], service: Swarmd, folder: Path) -> str:
    with (
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()) as printed,
        mock.patch.dict(os.environ, SWARMD_URL=service.url, SWARMD_API_KEY=""),
    ):
        exec(code, names)
    return printed.getvalue()


def _newest(service: Swarmd) -> str:
    made = [
        (item["created_at"], f"/v1/{collection}/{item['id']}")
        for collection in ("jobs", "studies", "streams")
        for item in service.http.get(f"/v1/{collection}?limit=1").json()["items"]
    ]
    return max(made)[1]
