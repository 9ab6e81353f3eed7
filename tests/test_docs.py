"""The manual's examples run and print what it shows, and its links lead somewhere.

`make manual` brings its outputs and pictures up to date.
"""

import re
import shutil

import pytest

from docs.tools import examples, markdown
from harness.servers import ROOT
from swarm.formula.functions import FUNCTIONS

LINKING = [*examples.PAGES, *sorted(ROOT.glob("docs/reference/*.md"))]


def name(page):
    return str(page.relative_to(ROOT))


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with examples.serve(tmp_path_factory.mktemp("manual")) as served:
        yield served


@pytest.mark.slow
@pytest.mark.parametrize("page", [*filter(examples.has_examples, examples.PAGES)], ids=name)
def test_examples_run_and_give_what_is_shown(page, service, require, tmp_path):
    for tool in set(re.findall(r"\b(curl|jq|openssl) ", page.read_text())):
        require(shutil.which(tool), tool)
    for part in examples.run(page, service, tmp_path):
        if isinstance(part, examples.Picture):
            offered = service.http.get(part.plots).json()["items"]
            assert part.name in [plot["name"] for plot in offered]
        else:
            assert part.shown
            assert part.wrong_lines() == [], part.printed


def test_a_wrong_output_is_noticed_and_corrected():
    printed = "job 0123456789abcdef0123\na  2.0004\nb  7\nc  x\n"
    right = examples.Output("job fedcba9876543210fedc\n\na 2\nc  x\n", printed, 1e-3, (0, 0))
    assert (right.wrong_lines(), right.corrected()) == ([], right.shown)
    wrong = right._replace(shown="a  2.01\nc  x\nb  7\nd  1\n")
    assert wrong.wrong_lines() == ["a  2.01", "b  7", "d  1"]
    assert wrong.corrected() == "a  2.0004\nc  x\nb  7\nd  1\n"


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())


def links(page):
    """The file and the anchor of each link within the project."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    found = re.findall(r"""(?:\]\(|src=")([^)#:"]*)(?:#([^)]*))?[)"]""", text)
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


@pytest.mark.parametrize("page", LINKING, ids=name)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        if anchor:
            assert anchor in map(markdown.anchor, re.findall(r"(?m)^#+ (.*)", prose(target)))


def test_the_index_has_every_page_and_every_picture_is_shown():
    index = ROOT / "docs/README.md"
    assert set(ROOT.glob("docs/**/*.md")) - {index} <= {target for target, _ in links(index)}
    shown = {target for page in examples.PAGES for target, _ in links(page)}
    assert set(ROOT.glob("docs/pictures/*")) <= shown


def test_the_page_on_formulas_has_every_function():
    named = re.findall(r"`(\w+)[`(]", (ROOT / "docs/formulas.md").read_text())
    assert set(FUNCTIONS) <= set(named)
