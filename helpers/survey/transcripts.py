"""Agents from interviews (Park et al. 2024): each memory is a question with its answer."""

import re
import textwrap
import zipfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import sentencex

from helpers.errors import InputError
from helpers.files import identifiers
from helpers.files.grids import clean
from helpers.files.tables import read_table
from helpers.files.text import existing, read_text, shipped_or_own, tell
from helpers.mind import Group, Persona, Preset
from helpers.settings import require
from helpers.survey.asking import ANSWERED

Turn = tuple[str, str]  # who spoke, and their words
BY_RELEVANCE = Preset(recency=0, importance=0)  # the last thing said in an interview is no fresher than the first
PIECE = 600  # characters; an embedder reads only the start of a longer text
TEXTS, TABLES = (".txt", ".md", ".vtt", ".srt", ".docx"), (".csv", ".tsv", ".xlsx", ".json", ".jsonl")
INTERVIEWER = r"(interviewer|moderator|researcher|facilitator|question|int|iv|i|q) ?\d*"
PARTICIPANT = r"(participant|respondent|interviewee|informant|subject|answer|p|r|a) ?\d*"
TIME = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?[\])]?"
SPEAKER = rf"(?:{TIME}[ -]*)?[*_]*([^\W\d_][\w .'’-]{{0,39}}?)[*_]*(?:\s*(?:{TIME})?\s*[:：](?!\d\d)|\s+{TIME}$)[*_]*"


def interviewed(study: Any, path: str | Path, model: Any = None, interviewer: str = "") -> Group:
    """An agent for a transcript, or for each in a folder. What it is asked decides which turns it recalls.

    interviewed(study, "interviews").choose("Do you own a car?", ["yes", "no"]).table()
    """
    memories = read_interviews(path, interviewer)
    return remembering(study, [Persona(name, anonymous=True) for name in memories], memories, model)


def remembering(study: Any, cast: Sequence[Persona], memories: Mapping[str, Iterable[str]], model: Any = None) -> Group:
    """Agents with these memories, by their names, which they recall by relevance alone."""
    group: Group = study.agents(cast, model, preset=BY_RELEVANCE)
    for agent in group:
        for text in memories.get(agent.name, ()):
            agent.memory.remember(text, at=0, importance=5)
    return group


def read_interviews(path: str | Path, interviewer: str = "") -> dict[str, list[str]]:
    """The memories in each transcript, by the name of its file. `interviewer` names who asks, if that is unclear."""
    path = shipped_or_own(path, "interviews")
    files = [file for file in sorted(path.rglob("*")) if file.is_file()] if path.is_dir() else [path]
    files = [file for file in files if not any(part[0] in ".~" for part in file.relative_to(path).parts)]
    if path.is_dir() and (others := [file for file in files if file.suffix.lower() not in TEXTS + TABLES]):
        tell(path, f"left {', '.join(file.name for file in others)}, as no transcripts.")
        files = [file for file in files if file not in others]
    require(files, f"{path} holds no transcript. Give files that end in {', '.join(TEXTS + TABLES)}.")
    name, count = Counter(file.stem for file in files).most_common(1)[0]
    require(count == 1, f"{path} has {count} transcripts called {name!r}. Keep one for each person.")
    return {file.stem: memories_in(file, interviewer) for file in files}


def memories_in(file: Path, interviewer: str) -> list[str]:
    file = existing(file, holds="people")
    turns = turns_in_table(file) if file.suffix.lower() in TABLES else turns_in_text(text_of(file))
    words = identifiers.redact(text for _, text in turns)
    identifiers.report(file, [], sum(text != kept for (_, text), kept in zip(turns, words, strict=True)))
    askers, question, memories = who_asks(file, turns, interviewer), "", []
    for asking, own in groupby(zip(turns, words, strict=True), key=lambda pair: pair[0][0] in askers):
        text = " ".join(" ".join(kept for _, kept in own).split())
        if asking:
            question = text if len(text) <= PIECE else " ".join(pieces(text)[-2:])
        else:
            memories += [ANSWERED(question=question, answer=piece) if question else piece for piece in pieces(text)]
    require(memories, f"{file.name} holds no answer. Begin each turn with its speaker, as in 'Participant: ...'.")
    return memories


def pieces(text: str) -> list[str]:
    """A long text in pieces of whole sentences, so that a late one can be found too. Nothing is lost."""
    found: list[str] = []
    for sentence in sentencex.segment("en", text) if len(text) > PIECE else [text]:
        for part in textwrap.wrap(sentence, PIECE, break_on_hyphens=False):
            if found and len(found[-1]) + len(part) < PIECE:
                found[-1] += f" {part}"
            else:
                found.append(part)
    return found


def text_of(file: Path) -> str:
    if file.suffix.lower() != ".docx":
        return read_text(file)
    import docx2txt

    try:
        with zipfile.ZipFile(file) as archive:
            require(sum(part.file_size for part in archive.infolist()) < 10**8, "it unpacks to over 100 MB")
        return str(docx2txt.process(file))
    except (zipfile.BadZipFile, KeyError, SyntaxError, InputError) as error:
        raise InputError(f"{file.name} cannot be read as a Word file ({error}). Save it as text.") from None


def turns_in_text(text: str) -> list[Turn]:
    """Lines that begin with a speaker, and those that go on from them. Subtitles' numbers and times are dropped."""
    text = re.sub(r"(?m)^(?:[\w/-]+\n)?\d[\d:.,]+ --> .*$|</v>", "", text)
    lines = [clean(line) for line in re.sub(r"<v ([^>\n]+)>", r"\1: ", text).split("\n")]
    starts = [re.match(SPEAKER, line) for line in lines]
    labels = Counter(start[1].strip().casefold() for start in starts if start)
    # "The truth is: ..." begins no turn. A speaker is one of the two commonest, has a role's name, or speaks often.
    speakers = {label for label in labels if re.fullmatch(f"{INTERVIEWER}|{PARTICIPANT}", label)}
    speakers |= {label for label, count in labels.items() if count >= max(3, labels.total() / 20)}
    speakers |= {label for label, _ in labels.most_common(2)} if len(speakers) < 2 else set()
    turns: list[tuple[str, list[str]]] = []
    for line, start in zip(lines, starts, strict=True):
        if start and start[1].strip().casefold() in speakers:
            turns.append((start[1].strip().casefold(), [line[start.end() :]]))
        elif turns and not re.fullmatch(TIME, line):
            turns[-1][1].append(line)
    return [(speaker, " ".join(own)) for speaker, own in turns]


def turns_in_table(file: Path) -> list[Turn]:
    columns = {"speaker": ["role"], "text": ["content", "utterance"], "question": [], "answer": ["response"]}
    rows = read_table(file, columns, [])
    if {"question", "answer"} <= set(rows.header.names):
        return [(side, row[side]) for row in rows if row["answer"] for side in ("question", "answer")]
    spoken = {"speaker", "text"} <= set(rows.header.names)
    require(spoken, f"{file.name} is no transcript. It needs the columns speaker and text, or question and answer.")
    return [(row["speaker"].casefold(), row["text"]) for row in rows]


def who_asks(file: Path, turns: Sequence[Turn], interviewer: str) -> set[str]:
    """Those who are named or labelled as interviewers, or else whoever plainly asks the questions."""
    speakers = Counter(speaker for speaker, _ in turns)
    require(len(speakers) > 1, f"{file.name} has no two speakers. Begin each turn with one, as in 'Interviewer: ...'.")
    askers = {s for s in speakers if s == interviewer.casefold() or re.fullmatch(INTERVIEWER, s)}
    answering = {speaker for speaker in speakers if re.fullmatch(PARTICIPANT, speaker)}
    if not askers and len(speakers) == 2:
        questions = Counter(speaker for speaker, text in turns if re.search("[?？]", text))
        first, second = sorted(speakers, key=lambda speaker: (speaker in answering, -questions[speaker]))
        askers = {first} if answering == {second} or questions[first] > 2 * questions[second] else set()
    others = speakers.keys() - askers
    if askers and (len(others) == 1 or all(re.fullmatch(r"a(nswer)? ?\d+", speaker) for speaker in others)):
        return askers
    raise InputError(
        f"{file.name} has the speakers {', '.join(speakers)}, and an agent needs one person's answers. "
        "Call whoever asks 'Interviewer', and give each other person a file of their own."
    )
