"""Applying the recipe's `split`, which assigns utterances to sets by id, speaker or folder."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from morphgrid.corpora.records import Settings, Utterance
from morphgrid.corpora.speech_formats.places import set_name
from morphgrid.errors import UserError

Split = Mapping[str, Mapping[str, Any]]
USUAL_SETS = ("train", "dev", "test")
MOST_FOLDS = 100


def set_names(splits: Iterable[Iterable[str]]) -> list[str]:
    """Return the names of the sets that these splits fill. An empty split fills train, dev and test."""
    names = {name for split in splits for name in (["train", *split] if split else USUAL_SETS)}
    return sorted(names, key=lambda name: (name != "train", name))


def filled(corpus: Settings) -> list[str]:
    """Return the names of the sets that a corpus's `split` and its drawn `fold` fill."""
    return [*corpus.get("split", ()), *(USUAL_SETS if "fold" in corpus else ())]


def assign(utterances: Sequence[Utterance], split: Split) -> list[str | None]:
    """Return the set that `split` puts each utterance in, or None. Without `train`, the rest is train."""
    speakers = {utterance.speaker for utterance in utterances}
    known = ", ".join(sorted(filter(None, speakers))[:5]) or "none"
    # Keyed by the sets concerned, so that each mistake is reported once.
    errors: dict[tuple[str, ...], str] = {}
    for name, subset in split.items():
        if unknown := ", ".join(s for s in subset.get("speakers", ()) if s not in speakers):
            errors[name,] = f"the split's {name} names the speaker {unknown}, but the corpus has {known}, ..."
    empty = dict.fromkeys(split)
    # A split that refers to the corpus's own sets must not train on the corpus's own dev and test.
    keeps_own = any(subset.get("set") for subset in split.values())
    sets: list[str | None] = []
    for utterance in utterances:
        names = [name for name, subset in split.items() if _selects(subset, utterance)]
        if len(names) > 1:
            errors.setdefault((*names,), f"the split puts {utterance.id} in both {names[0]} and {names[1]}.")
        for name in names:
            empty.pop(name, None)
        is_rest = "train" not in split and not (keeps_own and utterance.subset != "train")
        sets.append(names[0] if names else "train" if is_rest else None)
    for name in empty:
        cause = f"the split's {name} selects no utterance. The first id is {utterances[0].id}."
        errors.setdefault((name,), cause)
    if errors:
        raise UserError("\n".join(errors.values()))
    return sets


def _selects(subset: Mapping[str, Any], utterance: Utterance) -> bool:
    folder = subset.get("folder")
    return (
        (subset.get("first") or utterance.id) <= utterance.id <= (subset.get("last") or utterance.id)
        and (not subset.get("speakers") or utterance.speaker in subset["speakers"])
        and (not subset.get("set") or utterance.subset == set_name(subset["set"]))
        and (not folder or f"/{PurePosixPath(folder)}/" in f"/{utterance.origin}")
        and re.search(subset.get("ids") or "", utterance.id) is not None
    )
