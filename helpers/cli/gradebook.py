"""`flaneur grade`: one assignment, with a row and a feedback file for each student."""

import json
import re
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from helpers import paths
from helpers.course.grading import mark
from helpers.course.handouts import asked_for, build, find_master, masters
from helpers.course.submissions import Student, students
from helpers.errors import InputError
from helpers.files.tables import to_csv


def feedback_folder(out: Path) -> Path:
    return out.with_name(f"{out.stem}-feedback")


def gradebook_path(out: Path | None, overwrite: bool) -> Path:
    """Where the marks go. Earlier ones are replaced only on request."""
    if out is None:
        names = (Path("grades.csv" if n == 1 else f"grades-{n}.csv") for n in count(1))
        return next(name for name in names if overwrite or not (name.exists() or feedback_folder(name).exists()))
    if out.is_dir() or out.suffix.lower() != ".csv":
        raise InputError(f"--out is {out}. Name a CSV file for the grades.")
    if not overwrite and (taken := [path for path in (out, feedback_folder(out)) if path.exists()]):
        raise InputError(f"{taken[0]} is there already. Give another --out, or --overwrite to replace its marks.")
    return out


def handed_in(everyone: list[Student]) -> Path:
    """The assignment that the most students handed in."""
    asked = {master: asked_for(master) for master in masters()}
    votes = Counter(
        master for master in asked for student in everyone if student.versions(asked[master], asked.values())
    )
    leaders = [master for master in votes if votes[master] == max(votes.values())]
    if len(leaders) != 1:
        found = " and ".join(master.stem for master in leaders) or "none of flaneur's assignments"
        raise InputError(f"These submissions hold {found}. Name the one to grade with --assignment.")
    return leaders[0]


def outcome(student: Student, master: Path, built: Path, timeout: float) -> tuple[list[Any], list[str], Any]:
    """Otter's results, the notes, and the notebook that was marked."""
    versions = student.versions(asked_for(master), [asked_for(other) for other in masters()])
    if not versions:
        others = ", ".join(name for _, name, _ in student.works[:5])
        cause = f"Nothing here is {master.stem}: found {others}." if others else "No readable notebook or script."
        return [], [*student.notes, cause], None
    _, name, notebook = versions[-1]
    results, notes = mark(notebook, master, built, timeout)
    if len(versions) > 1:
        notes.insert(0, f"Of {len(versions)} versions, {name} was marked.")
    return results, student.notes + notes, notebook


def grade(place: Path, assignment: str | None, timeout: float, out: Path | None, overwrite: bool) -> None:
    """Mark everyone in a folder or a zip, or one notebook."""
    if not 0 < timeout < 1e6:
        raise InputError(f"--timeout is {timeout:g}. Give seconds above 0.")
    out = gradebook_path(out, overwrite)
    everyone = students(place, skip=rf"(grades(-\d+)?|{re.escape(out.stem)})(\.csv|-feedback)")
    if not everyone:
        raise InputError(f"{place} holds no submissions. Put in a notebook, a zip or a folder for each student.")
    master = find_master(assignment) if assignment else handed_in(everyone)
    print(f"Marking by {master}", flush=True)
    rows: list[dict[str, Any]] = []
    files: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as built:
        tested, written = build(master, Path(built))
        counted = [name for name in tested if not name.startswith("bonus")]
        total = sum(tested[name] for name in counted)
        for student in everyone:
            results, notes, notebook = outcome(student, master, Path(built), timeout)
            points = dict.fromkeys(tested, 0) | {result["name"]: result["score"] for result in results}
            passed = sum(points[name] for name in counted)
            headline = f"{student.name} passes {passed:g} of {total:g}."
            print(headline, *notes[:1], flush=True)
            stem = re.sub(r"[^\w-]+", "_", f"{student.name[:60]} {student.id[:30]}").strip("_") or "student"
            stem += f"_{len(rows) + 1}" * (f"{stem}.txt".casefold() in map(str.casefold, files))
            reports = [f"{r['score']:g} of {r['max_score']:g} for {r['output']}" for r in results]
            files[f"{stem}.txt"] = "\n\n".join([f"{master.stem}: {headline}", *notes, *reports]) + "\n"
            if written and notebook:  # for whoever marks the written answers
                files[f"{stem}.ipynb"] = json.dumps(notebook, indent=1)
            by_hand = {f"{name} (of {most:g}, by hand)": "" for name, most in written.items()}
            about = {"id": student.id, "feedback": f"{stem}.txt", "notes": " | ".join(notes)}
            rows.append({"student": student.name, "passed": passed, "total": total, **points, **by_hand, **about})
    for name, text in files.items():
        paths.write_whole(feedback_folder(out) / name, text.encode(errors="replace"))
    paths.write_whole(out, to_csv(pd.DataFrame(rows).convert_dtypes()))
    print(f"Graded {len(rows)} student{'s' * (len(rows) > 1)} into {out}, with feedback in {feedback_folder(out)}.")
