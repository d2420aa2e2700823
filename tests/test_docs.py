"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from beamscout.align.trial import Trial
from beamscout.cli import build_parser
from beamscout.io.capture import write_capture
from beamscout.io.scenario import load_scenario

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def pages(selected):
    return pytest.mark.parametrize("page", selected, ids=lambda page: str(page.relative_to(ROOT)))


# board.md's example needs a board.
@pages([page for page in PAGES if blocks(page, "python") and page.name != "board.md"])
def test_python_examples_run(page, tmp_path):
    write_capture(tmp_path / "street", Trial(load_scenario("street")).capture(time_s=0.0))
    if page.name == "captures.md":  # that page makes the capture itself
        for path in tmp_path.iterdir():
            path.unlink()
    for example in blocks(page, "python"):
        name = "climb.py" if "class Climb" in example else "example.py"
        (tmp_path / name).write_text(example, "utf-8")
        subprocess.run([sys.executable, name], cwd=tmp_path, check=True, timeout=600)


@pages([page for page in PAGES if any("beamscout " in block for block in blocks(page, "sh"))])
def test_commands_parse(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    for line in lines:
        if line.startswith("beamscout "):
            assert build_parser().parse_args(shlex.split(line, comments=True)[1:]).run


@pages(PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
