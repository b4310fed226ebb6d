"""Slides, offline pages and the kernel."""

import json
import re
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from helpers import paths
from helpers.cli.export import WIDGET, slides
from helpers.files.text import read_data
from tests.conftest import flaneur


def test_a_slide_begins_at_each_heading_and_before_a_second_output():
    def showing(text, kind="text/plain"):
        return new_code_cell(text, outputs=[new_output("display_data", {kind: {} if kind == WIDGET else text})])

    prose = new_markdown_cell
    cells = [prose("# A\n```\n# code\n```\n## B"), showing("1"), prose("so"), showing("2"), showing("3", WIDGET)]
    deck = [[cell.source.split("\n")[0] for cell in slide] for slide in slides(cells)]
    assert deck == [["# A"], ["## B", "1"], ["so", "2", "3"]] and not cells[-1].outputs


def test_the_towns_notebook_turns_as_slides_and_reads_as_a_page_with_no_network(browser):
    assert flaneur("export", "07") == 0
    cells = nbformat.read(next(paths.NOTEBOOKS.glob("07_*")), 4).cells
    sections = [h for cell in cells if cell.cell_type == "markdown" for h in re.findall("(?m)^## (.*)", cell.source)]
    browser.goto(Path("lectures/07_town.slides.html").resolve().as_uri())
    seen = []
    for _ in range(browser.locator("body > section").count()):
        assert browser.locator("body > section:visible").count() == 1
        seen += browser.locator("body > section:visible h2").all_inner_texts()
        browser.keyboard.press("ArrowRight")
    assert len(seen) == len(sections) > 3
    browser.goto(Path("lectures/07_town.html").resolve().as_uri())
    assert browser.locator("h2:visible").count() == len(sections) and browser.locator("img:visible").count()


def test_notebook_01_shows_its_weights_without_a_widget():
    cells = nbformat.read(next(paths.NOTEBOOKS.glob("01_*")), 4).cells
    after = cells[1 + next(i for i, cell in enumerate(cells) if "Move the weights and see" in cell.source)]
    assert "slider" not in after.source and "<table" in after.outputs[0].data["text/html"]


def test_one_command_gives_a_hub_this_environment_as_a_kernel():
    assert flaneur("kernel", "--prefix", "hub") == 0
    spec = json.loads(Path("hub/share/jupyter/kernels/flaneur/kernel.json").read_text())
    assert spec["argv"][0] == sys.executable and spec["env"]["PATH"].startswith(str(Path(sys.executable).parent))


def test_condas_environment_installs_flaneur_at_the_tested_versions():
    dependencies = read_data(paths.ROOT / "environment.yml")["dependencies"]
    assert {"pip": ["--constraint constraints.txt", "--editable ."]} in dependencies
