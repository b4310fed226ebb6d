"""The Python samples of the docs, and of the last release's, run as written on a scripted back end."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

from helpers import paths
from helpers.models import loading, scope, template
from helpers.models.embeddings import pack
from tests.conftest import flaneur, noise
from tests.scripted import Script, Words

PAGES = [paths.ROOT / "README.md", *sorted((paths.ROOT / "docs").glob("*.md"))]
SAMPLES = {
    f"{page.name} {number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL), 1)
}
A_TEST = SAMPLES.pop("teaching.md 1")
RELEASED = json.loads((Path(__file__).parent / "stored" / "release-4ac51c4.json").read_bytes())["samples"]
STREETS = """<osm version="0.6">
<node id="1" lat="50.000" lon="8"/><node id="2" lat="50.001" lon="8"/>
<way id="3"><nd ref="1"/><nd ref="2"/><tag k="highway" v="residential"/></way></osm>"""


@pytest.fixture(autouse=True)
def a_readers_folder(monkeypatch):
    def rule(call):
        return pack(Words(384).embed_query(call.prompt.text)) if call.verb == "embed" else None

    monkeypatch.setattr(loading, "_local", lambda name, task=None: Script(rule, 0))
    Path("streets.osm").write_text(STREETS)
    Path("my-photos").mkdir()
    noise().save("my-photos/a.png")
    Path("my-photos/index.csv").write_text("photo,lat,lon,heading\na.png,50,8,0\n")
    yield
    for prompt in template._templates:
        prompt.text = prompt.original


@pytest.mark.parametrize("name", [*SAMPLES, *RELEASED])
def test_a_sample_does_what_it_shows(name, capsys):
    code, before = (SAMPLES | RELEASED)[name], set(Path().rglob("*"))
    exec(compile(code, name, "exec"), {})
    printed, written = capsys.readouterr().out, {file for file in Path().rglob("*") if file.is_file()} - before
    results = {file.name: file for file in written if "cache" not in file.parts and file.name != "run.json"}
    asked = any("cache" in file.parts for file in written) or (scope.study and scope.study.journal.used)
    assert printed or results or asked or template.edited_templates()
    assert len(printed.splitlines()) >= len(re.findall(r"^print\(", code, re.MULTILINE))
    for table in re.findall(r"""study\.table\(["'](\w+)""", code):
        assert len(pd.read_csv(results[f"{table}.csv"])) > 0
    for run in (file for file in written if file.name == "run.json" and "study.finish()" in code):
        assert json.loads(run.read_bytes())["status"] == "finished"


def test_the_sample_of_a_test_passes_a_right_answer_and_names_the_mistake():
    exec(A_TEST, defined := {})
    defined["test_double"]({"double": lambda x: 2 * x})
    with pytest.raises(AssertionError, match="That squares it"):
        defined["test_double"]({"double": lambda x: x * x})


def test_the_dilemma_takes_twenty_lines_and_gives_a_tidy_table():
    code = SAMPLES["your-own-study.md 1"]
    exec(code, {})
    moves = pd.read_csv("runs/dilemma/moves.csv")
    assert len(code.splitlines()) <= 20 and list(moves) == ["round", "agent", "move", "coins"]
    assert set(moves.groupby("round")["coins"].sum()) <= {2, 5, 6} and len(moves) == 10


def test_an_experiment_on_two_models_takes_ten_lines_and_gives_a_tidy_table_and_a_test(capsys):
    code = SAMPLES["surveys.md 1"]
    exec(code, {})
    answers = pd.read_csv("runs/framing/answers.csv")
    assert len(code.splitlines()) <= 10 and answers[["agent", "model", "question"]].nunique().tolist() == [30, 2, 2]
    assert re.search(r"mean +low +high +p\n.*3B.*\n.*1.7B", capsys.readouterr().out)


def test_the_blank_study_is_copied_and_takes_its_parameters_from_one_cell(monkeypatch):
    monkeypatch.delenv("FLANEUR_CONTROL_SEEDS")
    assert flaneur("init", ".") == 0 and flaneur("run", "notebooks/blank_study.ipynb", model="blind", coins=20) == 0
    assert set(pd.read_csv("runs/blank_study/gifts.csv")["mean"]) == {10}
    assert '"coins": 20' in Path("runs/blank_study/run.json").read_text()
    assert pd.read_csv("runs/blank_study/findings.csv")["verdict"][0].startswith("not the model's")


def test_the_docs_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"""(?:\]\(|src=")(?!http)([^)"#]+)""", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
