"""Text, JSON and YAML files in whatever encoding they were saved."""

import json
from pathlib import Path
from typing import Any

import chardet
import yaml

from helpers import paths
from helpers.errors import InputError

MAX_BYTES = 100_000_000
MAX_YAML_VALUES, MAX_YAML_DEPTH = 500_000, 100
# Given any other code page to choose from, chardet misreads short Western files: Hélène as Hélčne, Chloé as Chloй.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def tell(path: Path, news: str) -> None:
    """One line on how a user's file was read. The shipped files need none."""
    if paths.DATA not in path.resolve().parents:
        print(f"{path.name}: {news}")


def existing(path: str | Path, limit: int = MAX_BYTES) -> Path:
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {path}. A relative path starts from {Path.cwd()}.")
    if path.stat().st_size > limit:
        raise InputError(f"{path.name} is over the limit of {limit // 10**6} MB. Split it, or cut it down.")
    return path


def shipped_or_own(name: str | Path, folder: str) -> Path:
    """A file of ours by its short name, or the user's by its path."""
    ours = {file.stem: file for file in (paths.DATA / folder).glob("*.*")}
    if str(name) in ours:
        return ours[str(name)]
    if not Path(name).expanduser().exists():
        raise InputError(f"{str(name)!r} is no file in {Path.cwd()}, nor one of ours: {', '.join(sorted(ours))}.")
    return Path(name).expanduser()


def read_text(path: str | Path) -> str:
    """A file's text. If it is not Unicode, a line names the encoding that was taken."""
    path = existing(path)
    raw = path.read_bytes().removesuffix(b"\x1a")  # the mark that DOS programs end a file with
    # The spaces keep a last accented letter from being taken for UTF-8 that was cut short.
    encoding = chardet.detect(raw + b"  ", include_encodings=ENCODINGS, max_bytes=len(raw) + 2)["encoding"]
    if encoding is None:
        raise InputError(f"{path.name} is not a text file. Save it as CSV, xlsx, JSON or YAML.")
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is in an encoding that cannot be told. Save it as UTF-8.") from None
    if not (raw.isascii() or encoding.lower().startswith("utf")):
        tell(path, f"it is not Unicode, and was read as {encoding}. If its letters come out wrong, save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """YAML 1.1 reads 7:30 as the number 450 and the name No as false; here both stay text."""


def _scalar(loader: _Loader, node: Any) -> Any:
    if node.tag.endswith("bool"):
        return {"true": True, "false": False}.get(node.value.lower(), node.value)
    if ":" in node.value:
        return node.value
    return int(node.value) if node.value.isdigit() else loader.construct_yaml_int(node)


def _once_each(pairs: Any) -> dict[Any, Any]:
    seen: dict[Any, Any] = {}
    for key, value in pairs:
        if key in seen:
            raise ValueError(f"{key!r} is given twice")
        seen[key] = value
    return seen


def _mapping(loader: _Loader, node: Any) -> Any:
    _once_each((key.value, None) for key, _ in node.value if isinstance(key.value, str))
    return loader.construct_mapping(node, deep=True)


_Loader.add_constructor("tag:yaml.org,2002:int", _scalar)
_Loader.add_constructor("tag:yaml.org,2002:bool", _scalar)
_Loader.add_constructor("tag:yaml.org,2002:map", _mapping)


def parse_yaml(text: str) -> Any:
    """YAML is slow to build, so its size is checked in a first pass. Python's own parser has the better errors."""
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.SafeLoader if len(text) < 20_000 else _Loader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if count > MAX_YAML_VALUES:
            raise InputError(f"it is over the limit of {MAX_YAML_VALUES:,} values for YAML. Cut it down, or use JSON.")
        if depth > MAX_YAML_DEPTH:
            raise InputError(f"it is nested over {MAX_YAML_DEPTH} deep. Check its brackets.")
    return yaml.load(text, _Loader)


def read_data(path: str | Path, newest_format: int | None = 1) -> Any:
    """A JSON or YAML file. One that says it has a later format is refused."""
    text, name = read_text(path), Path(path).name
    if not text.strip() and newest_format:
        raise InputError(f"{name} is empty. Save or export it again.")
    try:
        data = json.loads(text, object_pairs_hook=_once_each) if name.lower().endswith("json") else parse_yaml(text)
    except InputError as error:
        raise InputError(f"{name} cannot be read: {error}") from None
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{name} cannot be read: {' '.join(str(error).split())}. Correct that place.") from None
    if newest_format and isinstance(data, dict):
        version = str(data.get("format") or 1).strip().removesuffix(".0")
        if not version.isdecimal():
            raise InputError(f"{name} has format {version!r}. Give the whole number of a version, or leave it out.")
        if int(version) > newest_format:
            raise InputError(f"{name} has format {version}; this flaneur reads up to {newest_format}. Upgrade flaneur.")
    return data
