"""Identifiers and a key, planted in a user's files and environment, turn up nowhere that a run writes or sends."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from helpers.cli import record, remote
from helpers.cli.job import Job
from helpers.cli.parameters import checked, find_notebook
from helpers.cli.stopping import Brake
from helpers.files.workbooks import as_workbook
from tests.conftest import hosted, noise

KEY, TOKEN = "sk-planted0123456789abcdef", "planted token of no known shape"
PLANTED = ["example.org", "555-01", "7946 09", "192.0.2.", "12 Mill Street", "R_planted", KEY, TOKEN]
CAST = [
    ["name", "age", "E-mail", "Mobile", "backstory", "group"],
    ["Ada Vik", "40", "ada@example.org", "555-0101", f"Keeps bees at 12 Mill Street. Her key is {KEY}.", "a"],
    ["Bo Lind", "51", "bo@example.org", "555-0102", f"Keeps bees too: +44 20 7946 0958, or {TOKEN}.", "b"],
]
FILES = {
    "cast.csv": "\n".join(";".join(row) for row in CAST),
    "comments.csv": f"author_email,comment\ncy@example.org,Keeps bees? Call 555-0199 or cy@example.org with {KEY}",
    "threads.csv": "thread,author,text\n"
    + "".join(f"{i // 2},u{i}@example.org,Keeps bees {i}: call 555-010{i}\n" for i in range(4)),
    "rated.csv": "photo,rater,safety\n"
    + "".join(f"{i}.png,r{rater}@example.org,{i + rater}\n" for i in range(4) for rater in range(2)),
    "people.csv": "ResponseId,IPAddress,RecipientEmail,age,gender,hobby,Q3\n"
    + "".join(f"R_planted{i},192.0.2.{i},p{i}@example.org,3{i},woman,Keeps bees: 555-010{i},No\n" for i in range(4)),
    "questions.yaml": "- {id: bus, column: Q3, text: Do you take the bus?, options: [No, Yes]}",
}
RUNS = {
    "04": {"personas": "cast.xlsx", "runs": 1, "size": 2, "max_steps": 3, "other_target": "", "encoder": "noise"},
    "05": {"personas": "cast.csv", "photos": "photos", "human_ratings": "rated.csv", "attributes": "safety"}
    | {"sight": "pixels", "eye": "openai:mock", "detector": None, "encoder": None, "compare": False, "reasons": 1},
    "06": {"members": "cast.csv", "real_comments": "comments.csv", "rounds": 1, "reads": 1}
    | {"real_threads": "threads.csv", "voice_samples": 1, "what_if_seeds": 0, "compare": False, "judge": "blind"},
    "07": {"cast": "cast.csv", "days": 1, "until": "10:45"},
    "10": {"people": "people.csv", "questions": "questions.yaml", "demographics": "age,hobby"},
}


def found_in(content):
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return [planted for planted in PLANTED if planted.encode() in content]


@pytest.mark.parametrize("number", RUNS)
def test_no_request_page_notebook_recording_or_parcel_holds_one(number, server, monkeypatch, tmp_path, capfd):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("FORUM_TOKEN", TOKEN)
    monkeypatch.setenv("FLANEUR_CONTROL_SEEDS", "1")
    (own := tmp_path / "own" / "photos").mkdir(parents=True)
    monkeypatch.chdir(own.parent)
    for name, text in FILES.items():
        Path(name).write_text(text)
    Path("cast.xlsx").write_bytes(as_workbook(CAST))
    Path("photos/.env").write_text(f"OPENAI_API_KEY={KEY}")
    for i in range(4):
        noise(seed=i).save(f"photos/{i}.png")

    notebook = find_notebook(number)
    job = Job(notebook, notebook.stem, checked(notebook, hosted(server) | RUNS[number]))
    made = record.take(job, tmp_path / "run", {}, Brake())
    record.write_for_others(job, made, tmp_path / "class" / f"{job.name}.jsonl", record.Consent(taken=[own.parent]))
    parcel = remote.pack(job, Brake())[0].files if number in ("05", "06", "10") else {}  # between them, every reader

    requests = json.dumps(server.requests).encode()
    written = {
        file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file() and own.parent not in file.parents
    }
    everything = {"requests": requests, "printed": "".join(capfd.readouterr()).encode(), **written, **parcel}
    assert {place: found for place, content in everything.items() if (found := found_in(content))} == {}
    assert b"Keeps bees" in requests and b"[phone number]" in requests and server.keys == {f"Bearer {KEY}"}
    assert made.folder / f"{job.name}.ipynb" in written
    assert [file for file in written if "class" in file.parts and file.suffix in (".csv", ".xlsx")]
    assert not parcel or [name for name in parcel if name.endswith(".csv")]
