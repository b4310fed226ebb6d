"""The notebooks themselves: replayed as shipped, and live on a loopback server with other parameters."""

import json
import os
import re
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from helpers import paths
from helpers.cli.execute import execute
from helpers.cli.parameters import defaults, find_notebook
from helpers.cli.record import WITH_DATA, tidy
from helpers.controls import FILE, SEEDS, read_kept
from helpers.gaze import Stage, read_scene
from helpers.gaze.baselines import baseline
from helpers.models.hosted.keys import key_variable
from helpers.models.loading import EMBEDDER
from helpers.report.wording import ngrams
from tests.conftest import SHARED, flaneur, hosted, noise, tables

RELEASED = json.loads((Path(__file__).parent / "stored" / "release-4ac51c4.json").read_bytes())["notebooks"]
TABLES = {  # that no run leaves empty
    "00": "talk moves findings",
    "01": "interviews",
    "02": "walks steps",
    "03": "personas",
    "04": "walks steps",
    "05": "ratings reasons",
    "06": "posts comments interviews",
    "07": "plans diffusion interviews",
    "08": "head decisions pairs",
    "09": "checks",
    "10": "answers",
    "11": "amounts moves catches opinions",
}


@pytest.fixture(scope="module")
def replayed(tmp_path_factory):
    """Runs a notebook once, with no cache, no photos, and a torch that cannot be imported. 10 and 11 get their data."""
    home = tmp_path_factory.mktemp("replay")
    (home / "torch.py").write_text("raise SystemError('a replay must not import torch')")

    def folder(number):
        notebook = find_notebook(number)
        environment = {"PYTHONPATH": os.pathsep.join([str(home), str(paths.ROOT)]), "PYTHONHASHSEED": "1"}
        if notebook.stem in WITH_DATA:
            if not SHARED.is_dir():
                pytest.skip("needs people's files in ../shared/data")
            environment["FLANEUR_DATA"] = str(SHARED)
        if not (home / notebook.stem / "run.json").exists():
            execute(notebook, {"mode": "replay"}, home, environment)
        return home / notebook.stem

    return folder


def words(notebook):
    """What the outputs say. A picture's bytes may differ between machines, so they are left out."""
    return [
        re.sub(r"base64,[\w+/=]+", "", output.get("data", {}).get("text/html") or output.get("text", ""))
        for cell in notebook.cells
        for output in cell.get("outputs", [])
    ]


@pytest.mark.parametrize("number", TABLES)
def test_a_replay_gives_the_committed_outputs_and_the_promised_columns(number, replayed):
    folder, notebook = replayed(number), find_notebook(number)
    run = json.loads((folder / "run.json").read_text())
    assert (
        run["format"] == 1
        and run["calls"]["live"] == 0 < run["calls"]["replayed"]
        and set(run["parameters"]) == set(defaults(notebook))
    )
    promised = RELEASED.get(number, {"parameters": "", "tables": {}})
    assert set(promised["parameters"].split()) <= set(run["parameters"])
    for name, columns in promised["tables"].items():
        if name != "ucy":  # which needs a download
            assert set(columns.split(",")) <= set(pd.read_csv(folder / f"{name}.csv")), name
    assert not pd.read_csv(folder / "findings.csv")[["blind", "noise", "parrot", "p"]].isna().any(axis=None)
    assert not run["notices"]
    assert words(tidy(nbformat.read(folder / notebook.name, 4))) == words(nbformat.read(notebook, 4))
    assert {f.name for f in folder.glob("*.png")} == {f.name for f in (paths.ROOT / "figures").glob(f"{number}_*")}
    assert not re.search("image/jpeg|/tmp/|/home/|/root/|Warning:.*deprec", notebook.read_text(encoding="utf-8"))


@pytest.mark.parametrize("number", ["01", "02"])
def test_two_replays_give_identical_tables(number, replayed, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    assert flaneur("run", number) == 0
    assert tables(Path("runs", replayed(number).name)) == tables(replayed(number))


def test_the_recorded_studies_show_what_the_docs_say(replayed):
    def table(number, name):
        return pd.read_csv(replayed(number) / f"{name}.csv")

    page = (paths.ROOT / "docs" / "benchmarks.md").read_text("utf-8")
    walks = table("04", "walks").query("not layout.str.startswith('signposted')").groupby("condition")
    assert f"in {walks['found'].sum()['personas']} of {walks.size()['personas']} runs" in page
    controls = walks["steps"].mean().drop(["personas", "blind model"])
    assert len(controls) == 4 and all(f"{steps:.1f}" in page for steps in controls)
    assert f"{len(table('06', 'posts'))} posts and {len(table('06', 'comments'))} comments" in page
    assert (
        table("07", "diffusion")["hand"].max() >= 2 and len(table("07", "replans")) and len(table("07", "reflections"))
    )
    assert not table("09", "verdicts").set_index("model")["fit"][["blind", "parrot"]].any()
    assert (replayed("03") / "personas.csv").read_bytes() == (paths.DATA / "casts" / "walkers.csv").read_bytes()


@pytest.mark.parametrize("number", TABLES)
def test_the_findings_in_the_docs_are_those_of_the_runs(number, replayed):
    page = (paths.ROOT / "docs" / "benchmarks.md").read_text(encoding="utf-8").replace("−", "-")
    rows = [line[2:-2].split(" | ")[1:] for line in page.splitlines() if line.startswith(f"| {number} | ")]
    findings = pd.read_csv(replayed(number) / "findings.csv", index_col="finding")
    assert {name for name, *_ in rows} == set(findings.index)
    for name, here, blind, random, parrot, verdict, _ in rows:
        printed = dict(zip(["value", "low", "high"], re.findall(r"[-\d.]+", here), strict=False))
        for column, figure in (printed | {"blind": blind, "noise": random, "parrot": parrot}).items():
            places = len(figure.partition(".")[2])
            assert findings.loc[name, column] == pytest.approx(float(figure), abs=0.51 / 10**places), name
        assert findings.loc[name, "verdict"].startswith(verdict.strip("*").partition(",")[0]), name


@pytest.mark.parametrize("week", range(1, 11))
def test_each_weeks_demonstration_is_made_by_a_replay(week, replayed):
    page = (paths.ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    ((number, file),) = re.findall(rf"^\| {week} \| (\d\d) \| `(.+?)` \|", page, re.MULTILINE)
    assert (replayed(number) / file).stat().st_size > 0


@pytest.mark.parametrize("number", ["09", pytest.param("03", marks=pytest.mark.live(EMBEDDER))])
def test_the_controls_figures_beside_a_recording_are_what_the_controls_give(number, monkeypatch):
    monkeypatch.setenv("FLANEUR_CONTROL_SEEDS", str(SEEDS + 1))  # more than are kept, so that all are run again
    assert flaneur("run", number) == 0
    name = find_notebook(number).stem
    kept, again = read_kept(paths.DATA / "recordings" / f"{name}.{FILE}"), read_kept(Path("runs", name, FILE))
    assert kept and set(kept) == set(again)
    for key, figures in kept.items():
        for figure, by_control in figures.items():
            for control, values in by_control.items():
                *first, _ = again[key][figure][control]
                assert first == pytest.approx(values, abs=1e-3)


@pytest.mark.parametrize("file", sorted((paths.DATA / "recordings").glob("0*.jsonl")), ids=lambda file: file.stem)
def test_no_agent_is_told_what_to_say(file):
    """A reply was dictated if it repeats words in the first person from an order."""
    dictated = []
    for entry in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        if entry["ask"]["verb"] == "write":
            lines = entry["ask"].get("text", "").splitlines()
            said = {run for run in ngrams(str(entry["answer"]), 6) if {"i", "my"} & set(run)}
            orders = [line for line in lines if re.match(r"You (want|must|should)|Say|Tell|Reply|Answer|Write", line)]
            dictated += [order for order in orders if said & set(ngrams(order, 6))]
    assert not dictated


def own_files():
    Path("photos").mkdir()
    for i in range(5):
        noise(seed=i).save(f"photos/{i}.png")
    Path("rated.csv").write_text(
        "photo;rater;walkable\n" + "".join(f"{i}.png;{r};{i + r}\n" for i in range(5) for r in range(4))
    )
    Path("cast.csv").write_text("Name;Age\nAnn;30\nBo;40\n")
    Path("yard.yaml").write_text(
        "{name: yard, goal: Leave., path: [[0, 0], [0, 4]], entities: [{name: a man, kind: person, at: [2, 5]}]}"
    )
    baseline("random glances", Stage(read_scene("yard.yaml"))).trace().to_csv("heads.csv", index=False)


@pytest.mark.parametrize(
    ("number", "changes"),
    [
        ("00", {"pairs": 3, "rounds": 1, "turns": 2}),
        ("01", {"preset": "cs222", "threshold": 120}),
        ("02", {"steps": 3, "runs": 1, "novel_only": "true", "recall": 2}),
        ("03", {"count": 1, "recipe": "community"}),
        ("04", {"personas": "cast.csv", "runs": 2, "size": 3, "max_steps": 12, "shuffles": 1, "encoder": "noise"}),
        ("04", {"personas": 0, "runs": 1, "other_target": "", "shuffles": 0, "encoder": "None"}),
        (
            "05",
            {
                "photos": "photos",
                "human_ratings": "rated.csv",
                "attributes": "walkable",
                "sight": "pixels",
                "personas": 0,
                "eye": "openai:mock",
                "detector": "None",
                "encoder": "None",
            },
        ),
        (
            "05",
            {
                "personas": "cast.csv",
                "sight": "description",
                "memory": "true",
                "compare": "false",
                "attributes": "boring",
                "encoder": "blind",
            },
        ),
        (
            "06",
            {"name": "Bees", "rules": "[Be kind.]", "members": 8, "rounds": 1, "reads": 2}
            | {"what_if_seeds": 1, "judge": "noise"},
        ),
        ("07", {"agents": 3, "days": 2, "until": "10:00"}),
        (
            "08",
            {
                "scenarios": "yard.yaml",
                "trials": 1,
                "human_traces": "heads.csv",
                "eye": "openai:mock",
                "pairs": "hazard",
            },
        ),
        ("09", {"others": "[]"}),
    ],
)
def test_each_notebook_runs_live_with_other_parameters(number, changes, server, monkeypatch):
    monkeypatch.setenv(key_variable(server.url), key := "sk-not-to-be-seen")
    own_files()
    assert flaneur("run", number, **hosted(server), **changes) == 0
    (folder,) = Path("runs").iterdir()
    assert json.loads((folder / "run.json").read_text())["calls"]["live"] >= len(server.requests) > 0
    assert all(len(pd.read_csv(folder / f"{name}.csv")) for name in TABLES[number].split())
    assert not [file for file in Path().rglob("*") if file.is_file() and key.encode() in file.read_bytes()]


def test_the_recorded_communitys_arms_share_members_and_posts(replayed):
    posts, comments, plain_posts, plain, members, findings = (
        pd.read_csv(replayed("06") / f"{name}.csv")
        for name in ("posts", "comments", "plain_posts", "plain_comments", "members", "findings")
    )
    assert pd.concat([posts["text"], comments["text"]]).is_unique and members["backstory"].is_unique
    assert posts[["author", "text"]].equals(plain_posts[["author", "text"]])
    assert set(comments["post_id"]) <= set(posts["id"]) and set(plain["post_id"]) <= set(plain_posts["id"])
    assert set(comments["author"]) <= set(members["name"])
    assert comments.set_index("id").loc[plain["id"], "author"].tolist() == plain["author"].tolist()
    assert findings["blind"].notna().all()


def test_the_recorded_head_turns_are_weighed_and_explained_by_the_model(replayed):
    decisions = pd.read_csv(replayed("08") / "decisions.csv", keep_default_na=False)
    score = decisions[decisions["variant"] == "SCORE"]
    assert score["points"].value_counts(normalize=True).max() <= 0.4
    assert {"plan", "reaction"} == set(score["stage"]) and "panorama" in set(score["condition"])
    recording = (paths.DATA / "recordings" / "08_head_turns.jsonl").read_text(encoding="utf-8")
    written = "\n".join(str(json.loads(line)["answer"]) for line in recording.splitlines())
    assert all(reason in written for reason in decisions["reason"]) and all(score["reason"])


def test_head_turns_run_in_a_users_panoramas_with_the_other_parts_left_out():
    own_files()
    noise((256, 128)).save("photos/round.jpg")
    less = {"scenarios": "yard.yaml", "pairs": "[]", "ablate": 0, "crowd_walkers": 0}
    assert flaneur("run", "08", model="blind", panorama="photos", goals="Find a cafe.", **less) == 0
    head = pd.read_csv("runs/08_head_turns/head.csv").query("condition == 'panorama'")
    assert set(head["scenario"]) == {"round.jpg"} and Path("runs/08_head_turns/08_panorama.png").exists()


def test_twins_scores_stand_beside_the_answers_for_splitting(replayed):
    answers = pd.read_csv(replayed("10") / "answers.csv")
    assert set(answers["openness"]) == {"very low", "low", "average", "high", "very high"}
