"""Finding the column of a table, or key of JSON lines, to score. An ambiguous file is refused."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from morphgrid.corpora.speech_formats.columns import heading_key
from morphgrid.errors import UserError

IDS = (
    "id", "utt_id", "utterance_id", "utt", "key", "audio_filepath", "audio", "audio_path", "path", "file",
    "filename", "name",
)  # fmt: skip
TEXTS = ("text", "transcript", "transcription", "sentence")
"""Headings that may belong to either references or hypotheses."""
REFERENCES = ("reference", "ref", "ref_text", "references", "target", "truth", "ground_truth", "gold")
HYPOTHESES = (
    "pred_text", "hypothesis", "hyp", "hyp_text", "prediction", "predictions", "predicted", "predicted_text",
    "pred", "asr", "asr_text", "recognized", "recognised", "decoded",
)  # fmt: skip
LISTS = ("hypotheses", "nbest", "nbest_list", "beams", "alternatives", "hyps", "candidates")
"""The keys of N-best lists."""
SPEAKERS = ("speaker", "speaker_id", "spk", "client_id")
_ABOUT_SPEECH = (
    "gender", "sex", "age", "accent", "accents", "variant", "language", "lang", "locale",
    "source_lang", "target_lang", "set", "split", "subset", "segment", "channel", "dataset", "corpus",
    "model", "sentence_domain", "note", "notes", "comment", "comments", "remarks", "status", "error",
    "device", "engine", "task", "emotion", "domain", "genre", "dialect", "region", "country", "license",
)  # fmt: skip
# A text has at least one word of letters alone, unlike a number, a path or a code.
_WORD = re.compile(r"(?<![\w./\\:-])[^\W\d_]+(?:-[^\W\d_]+)*(?![\w/\\-]|[.:]\w)")
_NO_VALUE = ("nan", "na", "none", "null", "true", "false", "inf")


class Wanted(NamedTuple):
    """What is to be read from a file."""

    headings: Sequence[str]
    """`REFERENCES`, `HYPOTHESES` or `SPEAKERS`."""
    column: str | None = None
    """The column that the user named, if any."""
    option: str = ""
    """The option or recipe key that names a column, for messages."""


def named(headings: Sequence[str], names: Sequence[str]) -> list[str]:
    """Return the headings that have one of the names, in the order of the names."""
    return [heading for name in names for heading in headings if heading_key(heading) == heading_key(name)]


def chosen_column(path: Path, columns: Mapping[str, Sequence[str]], wanted: Wanted) -> str:
    """Return the heading of the wanted column. `columns` has the values under each heading."""
    headings = list(columns)
    if wanted.column is not None or wanted.headings is SPEAKERS:
        names = wanted.headings if wanted.column is None else [wanted.column]
        if wanted.column is not None and wanted.column in columns:
            return wanted.column
        if found := named(headings, names):
            return found[0]
        raise UserError(
            f"{path}: it has no column {' or '.join(names)}. Its columns are {', '.join(headings)}."
        )

    known = named(headings, (*TEXTS, *REFERENCES, *HYPOTHESES))
    about = named(headings, (*IDS, *SPEAKERS, "speaker_name"))
    about += [name for name in named(headings, _ABOUT_SPEECH) if not _are_sentences(columns[name])]
    texts = [name for name in headings if name in known or (name not in about and _is_text(columns[name]))]
    # A name can rule a column out. NeMo writes its hypothesis as pred_text, beside the reference's text.
    other_side = named(headings, REFERENCES if wanted.headings is HYPOTHESES else (*HYPOTHESES, *LISTS))
    other_side += named(headings, TEXTS) if named(headings, wanted.headings) else []
    if len(left := [name for name in texts if name not in other_side]) == 1:
        return left[0]
    side = "hypotheses" if wanted.headings is HYPOTHESES else "references"
    if not left:
        problem = f"none of its columns ({', '.join(headings)}) seems to hold the {side}"
    else:
        problem = f"it has {len(texts)} columns of text: {', '.join(texts)}"
    raise UserError(f"{path}: {problem}. Name the one with the {side}, as in {wanted.option}.")


def _are_sentences(values: Sequence[str]) -> bool:
    """Return whether most rows hold a distinct phrase, as when a column `model` holds a model's output."""
    return 2 * len({value for value in values if " " in value and _WORD.search(value)}) > len(values)


def _is_text(values: Sequence[str]) -> bool:
    """Return whether a column may hold text. An empty one may, since a recogniser can output nothing."""
    given = (value for value in values if value.casefold() not in _NO_VALUE)
    return not any(values) or any(map(_WORD.search, given))
