"""Recordings and bundles on another machine, which is here an empty folder with a cache of its own."""

import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.cli.job import Job
from helpers.cli.record import Consent, goes
from helpers.cli.travel import packed, placed
from helpers.errors import InputError
from helpers.files import inputs
from helpers.run_folder import read_run
from tests.conftest import flaneur, hosted, tables

STORED = Path(__file__).parent / "stored"
PARAMETERS = "cast = 'fishers.csv'\nmodel = ''\nbase_url = None\nembedder = ''\nseed = 0\nmode = 'auto'\nout = 'runs'"
STUDY = """
from helpers import parameters, start
study = start("lake", **parameters())
study.table("catch", study.agents(cast).rate("How many fish do you take?", 0, 5).table())
study.table("vote", study.agents("panel")[:2].choose("Which quota?", ["low", "high", "none"]).table())
study.finish()
"""
SCRIPT = """
from pathlib import Path
from helpers import start
from helpers.report import mean_interval

most = 5
study = start("lake", model="noise")

def catch(model):
    fishers = study.agents(Path(__file__).with_name("fishers.csv"), model)
    return mean_interval([rating.mean for rating in fishers.rate("How many fish do you take?", 0, most)])

study.finding("fish taken", catch, better="higher")
"""
FISHERS = (
    "name,age,backstory\nAnn Roe,30,Ann owes money on her boat.\nBo Lind,41,Bo fishes for fun.\nCy Oak,52,Cy sells.\n"
)
PRIVATE = "name,age,email,diagnosis\nAnn Roe,30,ann.roe@example.org,epilepsy\nBo Lind,41,bo@example.org,gout\n"


def notebook(code=STUDY):
    cells = [new_code_cell(PARAMETERS, metadata={"tags": ["parameters"]}), new_code_cell(code)]
    nbformat.write(new_notebook(cells=cells), "study.ipynb")
    return "study.ipynb"


def text_in(folder):
    return "".join(file.read_text() for file in Path(folder).rglob("*") if file.is_file())


@pytest.fixture
def move(tmp_path_factory, monkeypatch):
    """Go to an empty folder, taking only this along."""

    def to_empty_folder(thing):
        folder = tmp_path_factory.mktemp("elsewhere")
        shutil.move(thing, folder)
        monkeypatch.chdir(folder)
        monkeypatch.setenv("FLANEUR_CACHE", str(folder / "cache"))

    return to_empty_folder


def test_a_recording_replays_by_its_own_notebook_inputs_and_wording(server, move, monkeypatch, tmp_path):
    Path("fishers.csv").write_text(FISHERS)
    assert flaneur("run", notebook(), **hosted(server)) == 0
    assert flaneur("record", "study", "--to", "class", **hosted(server)) == 0
    expected, paid = tables("runs/study"), len(server.requests)
    notebook(STUDY.replace("How many", "What number of"))
    Path("fishers.csv").unlink()
    # As if a later release had other words for a scale, and other people in its cast.
    later = tmp_path / "later"
    shutil.copytree(inputs.paths.PACKAGE, later / "helpers", ignore=shutil.ignore_patterns("local", "page"))
    (later / "data/recordings").mkdir(parents=True)
    (later / "data/casts").mkdir()
    (later / "data/casts/panel.csv").write_text("name,age\nNew Person,20\nOther Person,30")
    shutil.copy(inputs.paths.DATA / "sources.csv", later / "data")
    words = later / "helpers/models/instructions.py"
    assert "Answer with only one number" in words.read_text()
    words.write_text(words.read_text().replace("Answer with only one number", "Reply with a number"))
    monkeypatch.setenv("PYTHONPATH", str(later))
    move("class")
    assert flaneur("run", "class") == 0 and tables("runs/study") == expected
    assert "hosted: scale" in read_run(Path("runs/study"))["wording"]
    monkeypatch.setenv("FLANEUR_RECORDINGS", "class")
    assert flaneur("run", "study", "--out", "by name", mode="replay", **hosted(server)) == 0
    assert tables("by name/study") == expected and len(server.requests) == paid


def test_peoples_rows_stay_behind_unless_asked_for_and_identifiers_always(server, move, capsys, tmp_path_factory):
    cast = tmp_path_factory.mktemp("clinic") / "patients.csv"
    cast.write_text(PRIVATE)
    assert flaneur("record", notebook(), "--to", "both/kept", cast=cast, **hosted(server)) == 0
    assert "patients.csv with you" in capsys.readouterr().out
    assert not any(word in text_in("both/kept") for word in ("Ann Roe", "epilepsy", "example.org", "clinic"))
    assert flaneur("record", "study", "--to", "both/given", "--with", cast, cast=cast, **hosted(server)) == 0
    assert "epilepsy" in text_in("both/given") and "example.org" not in text_in("both/given")
    move("both")
    assert flaneur("run", "both/given") == 0
    assert flaneur("run", "both/kept") == 2 and "lacks patients.csv" in capsys.readouterr().err
    assert flaneur("run", "both/kept", cast=cast, mode="replay") == 0


def read_of(path, holds):
    Path(path).write_text("a")
    name, origin = inputs.known_as(Path(path))
    return {"name": name, "origin": origin, "holds": holds, "sha256": inputs.checksum(Path(path)), "path": str(path)}


def test_only_a_studys_design_travels_unasked():
    kinds = ("design", "rows", "people", "photo", "identifiers")
    assert [goes(read_of("a", holds), Consent()) for holds in kinds] == [True, False, False, False, False]
    with pytest.raises(InputError, match=r"--with key\.txt"):
        goes(read := read_of("key.txt", "unknown"), Consent())
    assert goes(read, Consent(taken=[Path()])) and not goes(read, Consent([Path()], [Path("key.txt")]))


def test_a_users_file_in_the_checkouts_data_folder_is_not_taken_for_ours():
    file = inputs.paths.DATA / "day.csv"
    read = {"name": "data/day.csv", "origin": "shipped", "holds": "rows", "path": str(file)}
    for parameters, travels in [({}, True), ({"cast": str(file)}, False)]:
        (found,), _ = placed(Job(Path(notebook()), "study", parameters), [read], Path())
        assert goes(found, Consent()) == travels


def test_an_input_that_cannot_be_taken_along_is_refused_by_name(tmp_path_factory, monkeypatch):
    far = tmp_path_factory.mktemp("far") / "town.yaml"
    job = Job(Path(notebook(f"read_town({str(far)!r})")), "study", {})
    reads, _ = placed(job, [read_of(far, "design"), read_of("edited.csv", "design"), read_of("big", "design")], Path())
    Path("edited.csv").write_text("other")
    monkeypatch.setattr("helpers.cli.travel.MAX_BYTES", 0)
    for read, said in zip(reads, ["town.yaml.*outside", "edited.csv.*changed", "big.*GB"], strict=True):
        with pytest.raises(InputError, match=said):
            packed([read])


@pytest.mark.parametrize("made_on", ["hosted", "local"])
def test_a_class_recording_of_0_2_0s_first_notebook_replays(made_on, monkeypatch):
    """0.2.0's own recorder made both: one on a loopback server, and one from its recording of the default model."""
    shutil.unpack_archive(STORED / "class-0.2.0.zip")
    given = json.loads(Path(made_on, "00_start_here.stamp.json").read_text())["parameters"]
    monkeypatch.setenv("FLANEUR_RECORDINGS", made_on)
    assert flaneur("run", "00", mode="replay", **given) == 0
    recorded = len(Path(made_on, "00_start_here.jsonl").read_text().splitlines())
    assert read_run(Path("runs/00_start_here"))["calls"] == {"replayed": recorded, "live": 0}


def test_a_bundle_of_a_script_gives_the_same_findings_elsewhere(server, move, capsys, tmp_path):
    Path("code").mkdir()
    Path("code/lake.py").write_text(SCRIPT)
    Path("code/fishers.csv").write_text(FISHERS)
    assert flaneur("run", "code/lake.py", most=7, seed=3, mode="fresh", **hosted(server)) == 0
    findings, paid = Path("runs/lake/findings.csv").read_bytes(), len(server.requests)
    Path("cache/journal.jsonl").unlink()
    assert flaneur("bundle", "runs/lake") == 0
    with zipfile.ZipFile("lake.zip") as archive:
        methods = archive.read("methods.md").decode()
        assert not any(str(tmp_path).encode() in archive.read(name) for name in archive.namelist())
    for fact in (
        "`openai:mock` (revision `mock`) gave 3 ratings",
        "seed was 3",
        "`most` = `7`",
        "parrot",
        "fishers.csv",
    ):
        assert fact in methods
    Path("code/fishers.csv").write_text(FISHERS + "Di Elm,20,Di is new.\n")
    assert flaneur("bundle", "lake.py", "--to", "other.zip") == 2 and "fishers.csv changed" in capsys.readouterr().err
    move("lake.zip")
    assert flaneur("run", "lake.zip") == 0
    assert Path("runs/lake/findings.csv").read_bytes() == findings and len(server.requests) == paid


@pytest.mark.parametrize(("name", "said"), [("torn.zip", "damaged"), ("old.jsonl", "FLANEUR_RECORDINGS")])
def test_what_is_no_recording_is_refused(name, said, capsys):
    Path(name).write_text("PK")
    assert flaneur("run", name) == 2 and said in capsys.readouterr().err
