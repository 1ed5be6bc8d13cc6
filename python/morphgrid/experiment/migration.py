"""Converting a folder of format 1 (releases 0.1 to 0.3) to format 2. Only the records change.

Format 1 named a task's class by a string such as "lms.estimate", and its inputs by their digests alone. The
old records are kept until the new ones are complete and the folder's format number has changed, so an
interrupted migration just starts again.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from morphgrid.engine.digests import listing_digest
from morphgrid.engine.store import RECORDS, STATE, Record
from morphgrid.files import read_json, write_json

OLD_RECORDS = STATE / "tasks"
_CLASSES = {
    "sources.fetch": "data.sources:Fetch",
    "speech.prepare": "data.speech:PrepareSpeech",
    "simulation.prepare": "data.simulation:Simulate",
    "text.normalize": "data.text:Normalize",
    "text.select": "data.text:SelectText",
    "lexicon.phones": "data.lexicon:ChoosePhones",
    "lexicon.training_lang": "data.lexicon:MakeTrainingLang",
    "lexicon.of_text": "data.lexicon:PronounceText",
    "dictionary.words": "data.lexicon:ListWordForms",
    "dictionary.pronounce": "data.lexicon:PronounceWordForms",
    "acoustic.features": "data.features:MakeFeatures",
    "tags.corpus": "tagging.corpus:PrepareTagged",
    "tags.train": "tagging.tags:TrainTagger",
    "tags.tag_text": "tagging.tags:TagText",
    "pieces.cut": "units.cutting:CutVocabulary",
    "units.build": "units.inventory:BuildInventory",
    "units.segment_references": "units.inventory:SegmentReferences",
    "lms.count": "units.inventory:CountNgrams",
    "lms.first_pass": "lms.ngram:EstimateSmallLm",
    "lms.reduced": "lms.ngram:ReduceLm",
    "lms.estimate": "lms.ngram:EstimateLm",
    "lms.supplied": "lms.ngram:ReadLm",
    "acoustic.train": "acoustic.gmm:TrainGmm",
    "reuse.reuse": "acoustic.reuse:ReuseModel",
    "decoding.transforms": "acoustic.gmm:EstimateFmllr",
    "decoding.decode": "acoustic.gmm:DecodeGmm",
    "simulation.decode": "acoustic.letters:DecodeLetters",
    "decoding.graph": "decoding.graph:MakeHmmGraph",
    "decoding.static_graph": "decoding.graph:MakeHmmGraph",
    "lattices.rescore": "decoding.second_pass:SecondPass",
    "choice.choose": "decoding.choice:ChooseLm",
    "nbest.extract": "rescoring.lists:MakeLists",
    "nbest.choose": "rescoring.lists:RankLists",
    "combination.combine": "rescoring.combination:Combine",
    "pos.estimate": "rescoring.pos:EstimateTagLm",
    "tags.tag_lists": "rescoring.pos:TagLists",
    "pos.score": "rescoring.pos:ScoreTags",
    "classes.estimate": "rescoring.classes:EstimateClassLm",
    "classes.interpolate": "rescoring.classes:Interpolate",
    "classes.score": "rescoring.classes:ScoreClasses",
    "grammar.score": "rescoring.grammar:Parse",
    "vocabulary.estimate": "rescoring.vocabulary:EstimateWordLm",
    "vocabulary.extract": "rescoring.vocabulary:MakeWordLists",
    "outside.read": "results.outside:ReadOutside",
}
"""The class of each old job of stages 0 to 9. Stage 10 runs after any upgrade, so its records are dropped."""
_RENAMED: dict[str, dict[str, str | None]] = {
    "sources.fetch": {"folders": "dataset", "name": None},
    "text.select": {"words": "size"},
    "tags.corpus": {"words": "size"},
    "lexicon.phones": {"path": "lexicon"},
    "dictionary.pronounce": {"words": "forms"},
    "nbest.extract": {"rescored": "best"},
    "vocabulary.extract": {"rescored": "best"},
    "outside.read": {"path": "file"},
}
"""For each old job, the new names of its fields. A field whose new name is None is dropped."""


def records(root: Path) -> dict[str, Record]:
    """Return the records of a folder of format 1 in format 2, by their tasks' names."""
    old = {}
    for path in sorted((root / OLD_RECORDS).rglob("*.json")):
        with suppress(ValueError):  # A damaged record counts as none.
            old[path.relative_to(root / OLD_RECORDS).as_posix().removesuffix(".json")] = read_json(path)
    # Two folders can have the same digest: the graph of a model chosen on dev equals that of one candidate.
    # The digest must then name the candidate's, or the choice would depend on itself. The last name wins
    # below, so sort the candidate's last: it has the earlier stage, or else the longer name.
    old = dict(sorted(old.items(), key=lambda item: (-item[1].get("stage", 0), len(item[0]))))
    digests = [(name, listing_digest(record["files"])) for name, record in old.items()]
    # Results that are out of date may depend on folders that have been replaced since.
    if (path := root / "outdated/digests.json").is_file():
        places = {name: place for place, name in enumerate(old)}
        digests += sorted(read_json(path).items(), key=lambda item: places.get(item[0], -1))
    names = {digest: name for name, digest in digests}
    kept = {name: record for name, record in old.items() if record["settings"]["job"] in _CLASSES}
    return {name: _record(root, name, record, names) for name, record in kept.items()}


def write_records(root: Path) -> None:
    """Write the new records beside the old, and flush them to the disk."""
    shutil.rmtree(root / RECORDS, ignore_errors=True)
    for name, record in records(root).items():
        write_json(path := root / RECORDS / f"{name}.json", record)
        with path.open("rb") as file:
            os.fsync(file.fileno())


def _record(root: Path, name: str, old: Record, names: dict[str, str]) -> Record:
    """Convert one record. `names` has a task's name for each digest of a folder."""
    settings, inputs = dict(old.pop("settings")), old.pop("inputs")
    job = settings.pop("job")

    def restored(value: Any, place: str) -> Any:
        if place in inputs:
            source = names.get(inputs[place], name)
            # A reused model may have the digest of the user's folder that it copied. That input is a file.
            return ({"$file": ""} if source == name else {"$task": source}) | {"digest": inputs[place]}
        if isinstance(value, list):
            return [restored(item, f"{place}.{number}") for number, item in enumerate(value)]
        if not isinstance(value, dict):
            return value
        items = {key: restored(item, f"{place}.{key}") for key, item in value.items()}
        is_location = place == "location" or place.endswith(".files")
        return items.popitem()[1] if is_location and items.keys() in ({"path"}, {"dataset"}) else items

    renamed = _RENAMED.get(job, {})
    fields = {new: restored(value, key) for key, value in settings.items() if (new := renamed.get(key, key))}
    for group in ("dev", "finishing") if job.startswith("lms.") else ("tuning",):
        fields |= fields.pop(group, None) or {}
    if job == "pieces.cut":
        keys = ("keep_whole", "size", "prefixes", "morphs")
        fields["options"] = {key: value for key in keys if (value := fields.pop(key))}
    kind = f"morphgrid.pipeline.{_CLASSES[job]}"
    if job == "choice.choose" and name.split("/")[-2] == "am":
        kind = kind.replace("ChooseLm", "ChooseAcousticModel")
    elif job == "choice.choose" and name.endswith("._first_pass"):
        kind = kind.replace("ChooseLm", "ChooseSmallLm")
    timings = {}
    with suppress(OSError, ValueError):
        timings = read_json(root / name / "seconds.json")
    # Release 0.1.0 did not write its version in its records.
    return {"release": "0.1.0", "class": kind, "fields": fields, "timings": timings} | old
