"""`flaneur export`: a notebook with its saved outputs, as slides and as a page, each one file that reads offline."""

import re
from html import escape
from pathlib import Path
from string import Template

import nbformat
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook
from pygments.formatters import HtmlFormatter

from helpers import paths
from helpers.notebooks import code_cells

HEADING = re.compile(r"#{1,3} ")
WIDGET = "application/vnd.jupyter.widget-view+json"


def split_at_headings(text: str) -> list[str]:
    """A `#` in a block of code begins no heading."""
    parts, in_code = [""], False
    for line in text.splitlines(keepends=True):
        in_code ^= line.lstrip().startswith("```")
        if HEADING.match(line) and not in_code:
            parts.append("")
        parts[-1] += line
    return [part for part in parts if part.strip()]


def slides(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    """A slide begins at each heading. Within a section, one begins where a second output would follow the first."""
    deck: list[list[NotebookNode]] = [[]]
    for cell in cells:
        if cell.cell_type == "markdown":
            for part in split_at_headings(cell.source):
                if HEADING.match(part):
                    deck.append([])
                deck[-1].append(new_markdown_cell(part, attachments=cell.get("attachments", {})))
        elif cell.cell_type == "code" and cell.source.strip():
            cell.outputs = [output for output in cell.outputs if WIDGET not in output.get("data", {})]  # need a kernel
            shown = [i for i, earlier in enumerate(deck[-1]) if earlier.get("outputs")]
            if cell.outputs and shown:
                deck[-1:] = deck[-1][: shown[-1] + 1], deck[-1][shown[-1] + 1 :]
            deck[-1].append(cell)
    return [slide for slide in deck if slide]


def export(notebook: Path, folder: Path) -> list[Path]:
    """Write NAME.slides.html and NAME.html."""
    code_cells(notebook)  # which refuses a file that is no notebook
    exporter, sections, heading = HTMLExporter(template_name="basic", embed_images=True), [], ""
    for slide in slides(nbformat.read(notebook, 4).cells):
        begins = slide[0].cell_type == "markdown" and HEADING.match(slide[0].source)
        heading = slide[0].source.partition("\n")[0].lstrip("# ") if begins else heading
        body, _ = exporter.from_notebook_node(new_notebook(cells=slide), {"metadata": {"path": str(notebook.parent)}})
        sections.append(f"<section>{'' if begins else f'<header>{escape(heading)}</header>'}{body}</section>")
    page = Template(Path(__file__).with_name("export.html").read_text("utf-8"))
    parts = {"title": escape(notebook.stem), "colours": HtmlFormatter().get_style_defs(".highlight")}
    files = {"slides": folder / f"{notebook.stem}.slides.html", "page": folder / f"{notebook.stem}.html"}
    for form, file in files.items():
        paths.write_whole(file, page.substitute(parts, form=form, sections="\n".join(sections)))
    return list(files.values())
