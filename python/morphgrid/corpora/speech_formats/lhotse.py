"""Lhotse's manifests: recordings and supervisions, or cuts that hold both, as JSON lines or JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from morphgrid.corpora.records import Recording, Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.kaldi import check_permission
from morphgrid.corpora.speech_formats.places import CorpusFolder
from morphgrid.corpora.speech_formats.times import checked_span
from morphgrid.errors import UserError
from morphgrid.files import read_lines

_MANIFEST = re.compile(r"\.jsonl?(\.gz)?$")
_SIGNS = {"cuts": '"supervisions"', "supervisions": '"recording_id"', "recordings": '"sources"'}
_OPENING = 20_000
Item = Mapping[str, Any]


def manifests(folder: CorpusFolder) -> dict[str, list[Path]]:
    """Find the manifests of cuts, supervisions and recordings, and tell them apart by their first item."""
    found: dict[str, list[Path]] = {kind: [] for kind in _SIGNS}
    for path in folder.files:
        if _MANIFEST.search(path.name) and re.search("cut|sup|rec|audio", path.name.lower()):
            opening = _opening(path)
            kind = next((kind for kind, sign in _SIGNS.items() if sign in opening), None)
            is_features = kind == "supervisions" and '"storage_path"' in opening
            if kind and '"duration"' in opening and not is_features:
                found[kind].append(path)
    return found


def _opening(path: Path) -> str:
    opening = ""
    with suppress(UserError):
        for line in read_lines(path):
            if len(opening := opening + line) > _OPENING:
                break
    return opening


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    found, corpus = manifests(folder), SpeechCorpus()
    has_pairs = bool(found["supervisions"] and found["recordings"])
    paths = found["supervisions" if has_pairs else "cuts"]
    if not paths:
        raise UserError(f"{folder.top} holds neither Lhotse's recordings and supervisions, nor its cuts.")
    # Different sets may use the same recording ids.
    recordings = {
        (subset, item.get("id")): item
        for path in found["recordings"]
        for _, item in _items(path)
        for subset in (folder.subset_of(path), None)
    }
    has_sets, seen, copies = len(set(map(folder.subset_of, paths))) > 1, set(), 0
    for path in paths:
        subset = folder.subset_of(path)
        for number, item in _items(path):
            origin = folder.origin(path, number)
            try:
                if has_pairs:
                    name = item["recording_id"]
                    parts = [(item, recordings.get((subset, name)) or recordings.get((None, name)), 0)]
                else:
                    parts = [(sup, item.get("recording"), item["start"]) for sup in item["supervisions"]]
                for supervision, recording, shift in parts:
                    if _is_perturbed(recording):
                        copies += 1
                        continue
                    utterance = _utterance(supervision, origin, subset if has_sets else None)
                    if (utterance.subset, utterance.id) in seen and not has_pairs:
                        continue  # A supervision is repeated in each cut that it overlaps.
                    seen.add((utterance.subset, utterance.id))
                    if any(source["type"] == "command" for source in (recording or {}).get("sources", ())):
                        check_permission(path, settings)
                    corpus.utterances.append(_located(utterance, supervision, recording, shift, folder, path))
                    if utterance.speaker and (sex := supervision.get("gender")):
                        corpus.speakers[utterance.speaker] = {"sex": str(sex)}
            except (KeyError, TypeError, AttributeError):
                cause = "it is not a supervision, or a cut of one recording"
                corpus.leave_out(origin, cause, str(item.get("id", "")))
    if copies:
        corpus.notes.append(f"{copies:,} perturbed copies of utterances are passed over")
    return corpus


def _items(path: Path) -> Iterator[tuple[int, Item]]:
    """Yield each item of a manifest with its line number, or its place in a JSON list.

    A damaged one is {}.
    """
    lines = read_lines(path)
    for number, line in enumerate(lines if ".jsonl" in path.name else ["".join(lines)], 1):
        try:
            value = json.loads(line) if line.strip() else []
        except (ValueError, RecursionError):
            value = {}
        for place, item in enumerate(value if isinstance(value, list) else [value]):
            yield number + place, item if isinstance(item, dict) else {}


def _is_perturbed(recording: Item | None) -> bool:
    """Return whether this is a perturbed copy, such as in speed, of a recording that is also listed."""
    return any(step["name"] != "Resample" for step in (recording or {}).get("transforms") or ())


def _utterance(supervision: Item, origin: str, subset: str | None) -> Utterance:
    speaker = supervision.get("speaker")
    return Utterance(
        str(supervision["id"]),
        str(supervision.get("text") or ""),
        origin,
        None if speaker is None else str(speaker),
        subset,
        recording=str(supervision["recording_id"]),
    )


def _located(
    utterance: Utterance,
    supervision: Item,
    recording: Item | None,
    shift: float,
    folder: CorpusFolder,
    path: Path,
) -> Utterance:
    """Return the utterance with its audio or a fault. Its times count from `shift`, the start of its cut."""
    try:
        if not recording:
            raise UserError("no manifest gives its recording")
        start = round(shift + supervision["start"], 6)
        span = checked_span(start, start + supervision["duration"])
        wanted = supervision.get("channel", 0)
        wanted = wanted if isinstance(wanted, list) else [wanted]
        sources = (source for source in recording["sources"] if set(wanted) & set(source["channels"]))
        source = next(sources, None)
        if not source:
            raise UserError(f"its recording has no channel {wanted[0]}")
        indices = [n for n, channel in enumerate(source["channels"]) if channel in wanted]
        channel = indices[0] if len(indices) == 1 else None
        if source["type"] == "command":
            return replace(utterance, audio=Recording(folder.root, source["source"], span, channel))
        if source["type"] != "file":
            raise UserError(f"its recording is of the type {source['type']}, and only files are read")
        audio = folder.find(source["source"], folder.top, path.parent, folder.root)
        return replace(utterance, audio=Recording(audio, None, span, channel))
    except UserError as error:
        return replace(utterance, fault=str(error))
