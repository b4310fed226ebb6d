"""Text, JSON and YAML files in whatever encoding they were saved."""

import json
import os
import warnings
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode

from helpers import paths
from helpers.errors import InputError
from helpers.files import inputs
from helpers.files.encodings import encoding_of

MAX_BYTES, MAX_LINES = 100_000_000, 5_000_000
MAX_YAML_CHARACTERS, MAX_YAML_VALUES, MAX_DEPTH = 5_000_000, 500_000, 100
TOO_DEEP = f"it is nested over {MAX_DEPTH} deep. Check its brackets."


def tell(path: Path, news: str) -> None:
    """One line on how a user's file was read. The shipped files need none."""
    if paths.DATA not in path.resolve().parents:
        print(f"{path.name}: {news}")


def existing(path: str | Path, limit: int = MAX_BYTES, holds: inputs.Holds = "rows") -> Path:
    """Where to read a file that is there and not too large. It is noted as an input of the run."""
    path = Path(os.path.expanduser(path))
    if os.path.isfile(path) and path.stat().st_size > limit:
        raise InputError(f"{path.name} is over the limit of {limit // 10**6} MB. Split it, or cut it down.")
    if os.path.isdir(path) or not os.path.isfile(path := inputs.reading(path, holds)):
        raise InputError(f"There is no file {path}. A relative path starts from {Path.cwd()}.")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path.name} may not be read by this account. Change its permissions.")
    return path


def shipped_or_own(name: str | Path, folder: str) -> Path:
    """A file of ours by its short name, or the user's by its path."""
    ours = {file.stem: file for file in (paths.DATA / folder).glob("*.*")}
    if str(name) in ours:
        return ours[str(name)]
    path = Path(os.path.expanduser(name))
    if not os.path.exists(path) and not os.path.exists(path := inputs.reading(path)):  # a recording may have a copy
        raise InputError(f"{str(name)!r} is no file in {Path.cwd()}, nor one of ours: {', '.join(sorted(ours))}.")
    return path


def read_text(path: str | Path, holds: inputs.Holds = "rows") -> str:
    """A file's text. If it is not Unicode, a line names the encoding that was taken."""
    path = existing(path, holds=holds)
    raw = path.read_bytes().removesuffix(b"\x1a")  # the mark that DOS programs end a file with
    if max(raw.count(b"\n"), raw.count(b"\r")) > MAX_LINES:
        raise InputError(f"{path.name} is over the limit of {MAX_LINES:,} lines. Split it, or cut it down.")
    try:
        text = raw.decode(encoding := encoding_of(raw))
    except InputError as error:
        raise InputError(f"{path.name} {error}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is in an encoding that cannot be told. Save it as UTF-8.") from None
    if not (raw.isascii() or encoding.lower().startswith("utf")):
        tell(path, f"it was read as {encoding}.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_json(text: str) -> Any:
    try:
        data = json.loads(text, object_pairs_hook=_once_each)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except ValueError as error:
        raise InputError(f"it is not JSON ({error}). Correct that place.") from None
    level = [data]
    for _ in range(MAX_DEPTH):
        inner = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [part for parts in inner for part in parts if isinstance(part, dict | list)]):
            return data
    raise InputError(TOO_DEEP)


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError(f"{Counter(key for key, _ in pairs).most_common(1)[0][0]!r} is given twice")
    return found


def parse_yaml(text: str) -> Any:
    """YAML 1.2, in which 7:30 and No are text."""
    if len(text) > MAX_YAML_CHARACTERS or sum(map(text.count, ",:\n")) > MAX_YAML_VALUES:
        raise _too_much_yaml()
    yaml = YAML(typ="safe", pure=True)  # its parser in C refuses {at: 7:30}
    try:
        with warnings.catch_warnings(action="ignore"):  # about anchors that are used again
            if (top := yaml.compose(text)) is None:
                return None
            _check_expansion(top)
            return yaml.constructor.construct_document(top)
    except InputError:
        raise
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except DuplicateKeyError as error:
        key = error.problem.partition(" with value")[0].removeprefix("found duplicate key ")
        raise InputError(f"{key} is given twice, again in line {error.problem_mark.line + 1}. Keep one.") from None
    except MarkedYAMLError as error:  # its own text quotes the line, which may be private
        mark = error.problem_mark or error.context_mark
        raise InputError(f"{error.problem}, in line {mark.line + 1}. Correct that place.") from None
    except (YAMLError, ValueError, TypeError, LookupError, AssertionError, OverflowError) as error:
        raise InputError(f"{' '.join(str(error).split())}. Correct that place.") from None


def _too_much_yaml() -> InputError:
    limits = f"{MAX_YAML_VALUES:,} values or {MAX_YAML_CHARACTERS // 10**6} MB"
    return InputError(f"it is over the limit of {limits} for YAML, with its aliases written out. Cut it, or use JSON.")


def _check_expansion(top: Any) -> None:
    """Ten lines of aliases to aliases can stand for a billion values."""

    def parts(node: Any) -> Iterable[Any]:
        if isinstance(node, ScalarNode):
            return ()
        return chain.from_iterable(node.value) if isinstance(node, MappingNode) else node.value

    level, values, characters = [top], 0, 0
    for _ in range(MAX_DEPTH):
        level = list(islice(chain.from_iterable(map(parts, level)), MAX_YAML_VALUES + 1))
        values += len(level)
        characters += sum(len(node.value) for node in level if isinstance(node, ScalarNode))
        if values > MAX_YAML_VALUES or characters > MAX_YAML_CHARACTERS:
            raise _too_much_yaml()
        if not level:
            return
    raise InputError(TOO_DEEP)


def read_data(path: str | Path, newest_format: int | None = 1, holds: inputs.Holds = "design") -> Any:
    """A JSON or YAML file. One that says it has a later format is refused."""
    text, name = read_text(path, holds), Path(path).name
    if not text.strip() and newest_format:
        raise InputError(f"{name} is empty. Save or export it again.")
    try:
        data = parse_json(text) if name.lower().endswith("json") else parse_yaml(text)
    except InputError as error:
        raise InputError(f"{name} cannot be read: {error}") from None
    if newest_format and isinstance(data, dict):
        version = str(data.get("format") or 1).strip().removesuffix(".0")
        if not version.isdecimal() or len(version) > 9:
            raise InputError(f"{name} has format {version!r}. Give the whole number of a version, or leave it out.")
        if int(version) > newest_format:
            raise InputError(f"{name} has format {version}; this flaneur reads up to {newest_format}. Upgrade flaneur.")
    return data
