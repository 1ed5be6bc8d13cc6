"""The recipe that `morphgrid init` writes for a folder of speech."""

import json
import os
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from morphgrid.corpora.speech.inspection import Inspection, evident_language, inspect, sample_rates
from morphgrid.errors import UserError
from morphgrid.languages import LANGUAGES, load_language

_WIDEBAND = 16000
_USUAL_SHARE = 0.1


class Starter(NamedTuple):
    recipe: str
    remarks: list[str]
    """What was found and what was assumed. The recipe's comments repeat them."""


def starter(corpus: Path, language: str | None, texts: Sequence[Path], beside: Path | None) -> Starter:
    """Return a recipe for the folder `corpus`. Its paths are relative to `beside`, or else absolute."""
    encodings = load_language(language).encodings if language is not None else ()
    for path in (corpus, *texts):
        if not path.exists():
            raise UserError(f"{path} does not exist.")
    remarks = []
    if language is not None:
        found = inspect(corpus, encodings)
    elif evident := evident_language(corpus):
        language, found = evident
        name = LANGUAGES[language]
        remarks.append(f"By the transcripts' letters, the language is {name}. If not, give --language.")
    else:
        raise UserError(f"Give the language of {corpus} with --language: ru, pl, or another code such as it.")
    rates = sample_rates(found.corpus.utterances if found.corpus else ())
    remarks += [*_about_corpus(found), *_about_rates(rates)]

    def quoted(path: Path) -> str:
        return _quoted(os.path.relpath(path.resolve(), beside.resolve()) if beside else str(path.resolve()))

    lines = [
        "# Check the data with `morphgrid validate --recipe FILE`, then `morphgrid run --recipe FILE`.",
        *(f"# {line}" for remark in remarks for line in textwrap.wrap(" ".join(remark.split()), 108)),
        f"extends: {'standard' if language in LANGUAGES else 'any_language'} # the models and units",
        f"language: {_quoted(language)}",
        *([f"features: {{sample_rate: {_sample_rate(rates)}}}"] if rates else []),
        "replicates: 3 # Verdicts then allow for the luck of training. With 1, a run is much quicker.",
        "",
        "speech:",
        "  corpora:",
        "    mine:",
        f"      format: {found.format}",
        f"      path: {quoted(corpus)}",
        *(f"      {key}: {_quoted(value)}" for key, value in found.settings.items()),
        "      # The corpus's own split is used, or else a seeded one. To set yours:",
        "      # split: {dev: {speakers: [anna]}, test: {speakers: [boris, vera]}}",
        "",
        "# Language models learn from these and from the training transcripts. More text helps most.",
    ]
    if texts:
        lines += ["text:", "  sources:"]
        lines += (f"    text{number}: {{path: {quoted(path)}}}" for number, path in enumerate(texts, 1))
    else:
        lines += ["# text:", "#   sources:", "#     books: {path: books}"]
    return Starter("\n".join(lines) + "\n", remarks)


def _about_corpus(found: Inspection) -> Iterator[str]:
    if not found.corpus:
        yield f"The format is `{found.format}`, but the corpus cannot be read yet: {_printable(found.fault)}"
        return
    usable = [utterance for utterance in found.corpus.utterances if not utterance.fault]
    speakers = {utterance.speaker for utterance in usable} - {None}
    yield f"The format is `{found.format}`. Utterances: {len(usable):,}. Named speakers: {len(speakers):,}."
    faults = [utterance.fault for utterance in found.corpus.utterances if utterance.fault]
    faults += (item.cause for item in found.corpus.left_out)
    if faults:
        yield f"Not usable: {len(faults):,}, the first because {_printable(faults[0]).rstrip('.')}."
    yield from (f"{_printable(note)}." for note in found.corpus.notes)
    if usable and not speakers:
        advice = {
            "table": " If a column names them, add `columns: {speaker: ITS HEADING}` to the corpus.",
            "manifest": " A field `speaker` would name them.",
            "kaldi": " A file utt2spk would name them.",
            "fleurs": "",
        }.get(found.format, " A folder for each speaker would name them.")
        yield (
            "No speakers are named. If the sets are drawn at random, one person can be in both train and "
            "test, which makes error rates too low. Features are normalised and adapted for each utterance "
            f"alone, which works less well than for each speaker.{advice}"
        )


def _sample_rate(rates: Counter[int]) -> int:
    """Choose the recipe's rate: the recordings' 10th percentile, kept between 4 and 16 kHz."""
    ordered = sorted(rates.elements())
    return max(4000, min(_WIDEBAND, ordered[int(_USUAL_SHARE * len(ordered))]))


def _about_rates(rates: Counter[int]) -> Iterator[str]:
    if rates:
        rate, listed = _sample_rate(rates), " and ".join(map(str, sorted(rates)))
        why = (
            "which is enough for speech" if rate == _WIDEBAND else "since a higher rate would add empty bands"
        )
        resampling = "" if set(rates) == {rate} else f" They are read at {rate} Hz, {why}."
        yield f"The recordings are at {listed} Hz.{resampling}"


def _printable(text: str) -> str:
    """Replace control characters by spaces, since YAML forbids them even in a comment."""
    return "".join(character if character.isprintable() else " " for character in text)


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
