"""Text, JSON and YAML files in whatever encoding they were saved."""

import codecs
import json
from pathlib import Path
from typing import Any

import yaml

from helpers import paths
from helpers.errors import InputError

MAX_BYTES = 100_000_000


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
    """UTF-8 or UTF-16, or else Western Windows unless the text is plainly in another alphabet."""
    path = existing(path)
    raw = path.read_bytes()
    try:
        if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = raw.decode("utf-16")
        elif b"\0" in raw[:2] and raw.count(0) > len(raw) / 4:
            text = raw.decode("utf-16-be" if raw[0] == 0 else "utf-16-le")
        else:
            text = raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = raw.decode("cp1252", errors="replace")
        foreign = any(len(word) > 3 and min(word) > 127 for word in raw.replace(b",", b" ").replace(b";", b" ").split())
        if foreign or "\ufffd" in text or "Ã©" in text:
            raise InputError(f"{path.name} is in an encoding that cannot be told for sure. Save it as UTF-8.") from None
    if "\0" in text:
        raise InputError(f"{path.name} is not a text file. Save it as CSV, xlsx, JSON or YAML.")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


class _Loader(yaml.SafeLoader):
    """YAML 1.1 reads 7:30 as the number 450 and the name No as false; here both stay text."""


def _scalar(loader: _Loader, node: Any) -> Any:
    if node.tag.endswith("bool"):
        return {"true": True, "false": False}.get(node.value.lower(), node.value)
    return (
        node.value
        if ":" in node.value
        else int(node.value)
        if node.value.isdigit()
        else loader.construct_yaml_int(node)
    )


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
    return yaml.load(text, _Loader)


def read_data(path: str | Path, newest_format: int | None = 1) -> Any:
    """A JSON or YAML file. One that says it has a later format is refused."""
    text, name = read_text(path), Path(path).name
    try:
        data = json.loads(text, object_pairs_hook=_once_each) if name.lower().endswith("json") else parse_yaml(text)
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{name} cannot be read: {' '.join(str(error).split())}. Correct that place.") from None
    version = data.get("format", 1) if isinstance(data, dict) else 1
    if newest_format and str(version).removesuffix(".0") not in [str(v) for v in range(1, newest_format + 1)]:
        raise InputError(f"{name} has format {version!r}; this flaneur reads up to {newest_format}. Upgrade flaneur.")
    return data
