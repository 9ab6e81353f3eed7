"""Runs the manual's examples, and writes their outputs and pictures into it.

python -m docs.tools.refresh [PAGE...]
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from docs.tools import examples
from harness.servers import ROOT, Swarmd
from tests.dashboard.page import ChromiumPage, start_browser

PLOT_WIDTH = 640


def refresh(page: Path, service: Swarmd, folder: Path) -> None:
    outputs = []
    for part in examples.run(page, service, folder):
        if isinstance(part, examples.Picture):
            plot = service.http.get(f"{part.plots}/{part.name}.svg?width={PLOT_WIDTH}")
            part.file.write_bytes(plot.raise_for_status().content)
        else:
            outputs.append(part)
    text = page.read_text()
    for output in reversed(outputs):
        start, end = output.span
        text = text[:start] + (corrected := output.corrected()) + text[end:]
        for line in output._replace(shown=corrected).wrong_lines():
            print(f"{page.name} shows a line that is no longer printed: {line}")
    page.write_text(text)
    if page.name == "dashboard.md":
        photograph_dashboard(service, folder)


def photograph_dashboard(service: Swarmd, folder: Path) -> None:
    with start_browser(shutil.which("chromium"), shutil.which("chromedriver"), folder) as browser:
        page = ChromiumPage(browser, service.url)
        page.resize(1100, 1060)
        page.open("#/new")
        page.find("input[type=file]").send_keys(str(ROOT / "examples/data/enzyme.csv"))
        page.choose("model", "Michaelis-Menten")
        page.find(".sketch td", "vmax")
        page.find(".sketch .mark-line path")
        browser.save_screenshot(ROOT / "docs/pictures/dashboard.png")


if __name__ == "__main__":
    pages = [Path(name) for name in sys.argv[1:]] or filter(examples.has_examples, examples.PAGES)
    with TemporaryDirectory() as data, examples.serve(Path(data)) as service:
        for page in pages:
            with TemporaryDirectory() as folder:
                refresh(page, service, Path(folder))
