"""`flaneur assign`: from a master notebook to the students' folder, and a bundle for Gradescope."""

import json
import shutil
import tempfile
import zipfile
from importlib.metadata import requires
from pathlib import Path

import helpers
from helpers.course.grading import mark
from helpers.course.handouts import build, find_master
from helpers.errors import InputError
from helpers.files.text import parse_yaml

# No test loads a model, so Gradescope is spared these.
FOR_MODELS = ("torch", "timm", "transformers")


def with_flaneur(bundle: Path, complete: Path) -> None:
    """Copy otter's bundle, with this package's code and its requirements, but none of its notebooks or data."""
    package = Path(helpers.__file__).parent
    needs = [need for need in requires("flaneur") or [] if "extra ==" not in need and not need.startswith(FOR_MODELS)]
    with zipfile.ZipFile(bundle) as ours, zipfile.ZipFile(complete, "w", zipfile.ZIP_DEFLATED) as theirs:
        for entry in ours.infolist():
            content = ours.read(entry)
            if entry.filename == "environment.yml":
                environment = parse_yaml(content.decode())
                next(part for part in environment["dependencies"] if isinstance(part, dict))["pip"] += needs
                content = json.dumps(environment, indent=2).encode()  # which is YAML too
            theirs.writestr(entry, content)
        for file in sorted(package.rglob("*.*")):
            if file.is_file() and not {"shipped", "__pycache__"} & set(file.relative_to(package).parts):
                theirs.write(file, f"files/helpers/{file.relative_to(package).as_posix()}")


def assign(name: str, out: Path | None) -> None:
    """Build an assignment, if its own solution earns full marks."""
    master = find_master(name)
    out = out or Path("handouts", master.stem)
    if out.exists() and any(out.iterdir()) and not (out / "autograder.zip").exists():
        raise InputError(f"{out} holds other files. Give --out a new folder, or one that this command made.")
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch)
        tested, written = build(master, built)
        solved = built / "autograder" / master.name
        results, notes = mark(json.loads(solved.read_bytes()), master, built, 120)
        if (failed := [result["output"] for result in results if result["score"] < result["max_score"]]) or notes:
            raise InputError("\n".join([f"The solution in {master.name} does not earn full marks.", *notes, *failed]))
        shutil.copytree(built / "student", out / "student", dirs_exist_ok=True)
        shutil.make_archive(str(out / "student"), "zip", built / "student")
        shutil.copyfile(solved, out / "solution.ipynb")
        with_flaneur(built / "autograder.zip", out / "autograder.zip")
    bonus = sum(points for question, points in tested.items() if question.startswith("bonus"))
    by_tests, by_hand = sum(tested.values()) - bonus, sum(written.values())
    print(f"{master} has {by_tests:g} points by tests, {by_hand:g} by hand and {bonus:g} as a bonus.")
    print(f"Hand out {out / 'student.zip'}. Keep solution.ipynb, and autograder.zip, which is for Gradescope.")
