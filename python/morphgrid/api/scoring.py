"""Scoring any recogniser's output, and testing it against another's."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from itertools import chain, filterfalse
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, get_args

from morphgrid.api.inputs import PYTHON, Caller, Column, File, Texts, as_path, read_argument
from morphgrid.corpora.speech.marks import Mark
from morphgrid.corpora.transcript_columns import HYPOTHESES, REFERENCES, Wanted
from morphgrid.corpora.transcript_forms import InMemory, Source
from morphgrid.corpora.transcripts import read_hypotheses, read_speakers, read_transcripts
from morphgrid.errors import UserError
from morphgrid.languages import load_language
from morphgrid.scoring.align import character_error_counts, characters
from morphgrid.scoring.alignments import align_all
from morphgrid.scoring.comparison import By, Comparison
from morphgrid.scoring.significance import why_no_interval

_Transcripts = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class SystemScore:
    """The errors of one recogniser. Rates are in percent."""

    wer: float
    errors: int
    ref_words: int
    substitutions: int
    deletions: int
    insertions: int
    cer: float
    ci_low: float | None
    """The 95 % interval of the WER. It is None if the set is too small to give one."""
    ci_high: float | None
    missing: int
    """References without a hypothesis, whose words count as deleted."""


@dataclass(frozen=True, kw_only=True)
class Score(SystemScore):
    """The first recogniser's errors, the size of the set, and the tests against a second recogniser.

    The attributes are the keys of `morphgrid score --json`. A figure that cannot be computed is None.
    """

    utterances: int
    sentences: int
    """The number of distinct references."""
    speakers: int | None
    by: By
    no_interval: str | None
    """Why the WER has no interval, if it has none."""
    second: SystemScore | None = None
    difference: float | None = None
    """The first WER minus the second."""
    difference_low: float | None = None
    difference_high: float | None = None
    no_difference_interval: str | None = None
    p_value: float | None = None
    """The p-value of the paired bootstrap, which decides the verdict."""
    p_t_test: float | None = None
    p_mapsswe: float | None = None
    verdict: Literal["tied", "worse", "better"] | None = None
    """How the first recogniser compares with the second."""
    unscored: int
    """References left out, since they hold a mark that may stand for words."""

    def as_dict(self) -> dict[str, Any]:
        """Return what `morphgrid score --json` prints, which omits the tests if there is one recogniser."""
        of_pair = {field.name for field in fields(self) if field.default is None}
        return {key: value for key, value in asdict(self).items() if self.second or key not in of_pair}


def score(
    ref: Texts,
    hyp: Texts,
    hyp2: Texts | None = None,
    *,
    language: str | None = None,
    replacements: File | None = None,
    ref_column: str | None = None,
    hyp_column: str | None = None,
    hyp2_column: str | None = None,
    noise_marks: str | Iterable[str] = (),
    utt2spk: Texts | None = None,
    by: By = "sentence",
    seed: int = 0,
    caller: Caller = PYTHON,
) -> Score:
    """Return the word error rate of `hyp` with its interval and, given `hyp2`, whether the two differ.

    `ref`, `hyp`, `hyp2` and `utt2spk` are each a path, a dict from ids to texts, a pandas Series, a list of
    texts, or one text. A text is a string or a list of words. Files, dicts and Series are paired by their
    ids, and a list by its order. The other parameters are the options of `morphgrid score`. Remarks, such
    as that a hypothesis is missing, go to the `caller`, by default as warnings.
    """
    option = caller.option
    if replacements and language is None:
        raise UserError(f"{option('replacements')} needs {option('language')}.")
    if hyp2_column and hyp2 is None:
        raise UserError(
            f"{option('hyp2_column')} needs a second file of hypotheses, which may be the same file."
        )
    if by not in get_args(By):
        raise UserError(f"{option('by')} is {by!r}. Choose 'sentence' or 'speaker'.")
    if not isinstance(seed, Integral) or seed < 0:
        raise UserError(f"{option('seed')} is {seed!r}. Choose a whole number, 0 or more.")
    table = as_path(replacements) if replacements else None
    rules = None if language is None else load_language(language, table)
    noises = [noise_marks] if isinstance(noise_marks, str) else list(noise_marks)
    sources = _paired({"ref": ref, "hyp": hyp, "hyp2": hyp2, "utt2spk": utt2spk})

    wanted = Wanted(REFERENCES, ref_column, option("ref_column", "NAME"))
    read = read_transcripts(sources["ref"], rules, wanted, noises)
    if not any((references := read.words).values()):
        advice = _unscored(read.unscored, caller) or "Each line needs an utterance's id and its words."
        raise UserError(f"{sources['ref']}: it has no words to score. {advice}")
    speakers = read_speakers(sources["utt2spk"], read, rules) if "utt2spk" in sources else read.speakers
    if by == "speaker" and speakers is None:
        raise UserError(f"{option('by', 'speaker')} needs {option('utt2spk')}, or references in STM.")
    outputs = {}
    for name, column in (("hyp", hyp_column), ("hyp2", hyp2_column))[: 1 + (hyp2 is not None)]:
        wanted = Wanted(HYPOTHESES, column, option(f"{name}_column", "NAME"))
        outputs[name] = read_hypotheses(sources[name], read, rules, wanted)
        if not outputs[name]:
            raise UserError(
                f"{sources[name]}: it has no utterance. Each line needs an utterance's id and its words."
            )
    result = _measured(references, outputs, speakers, by, seed, len(read.unscored))

    if read.unscored:
        caller.remark(f"{sources['ref']}: {_unscored(read.unscored, caller)}")
    advice = "" if language else f" {option('language')} spells numbers out."
    for name, transcripts in {"ref": references, **outputs}.items():
        for remark in _remarks(references, transcripts, advice):
            caller.remark(f"{sources[name]}: {remark}")
    if result.second and result.sentences < result.utterances:
        caller.remark("Some sentences are read more than once, which makes MAPSSWE's p too small.")
    return result


def _paired(arguments: Mapping[str, Texts | None]) -> dict[str, Source]:
    """Return each given argument as a path, or as texts by id. A list takes the references' ids in order."""
    given = {name: read_argument(name, value) for name, value in arguments.items() if value is not None}
    if lacking := [name for name in ("ref", "hyp") if name not in given]:
        raise UserError(f"{lacking[0]} is None. Give a path or texts; an empty text is ''.")
    ref, sources = given["ref"], dict[str, Source]()
    is_list = isinstance(ref, Column) and ref.ids is None
    for name, value in given.items():
        by_order = isinstance(value, Column) and (value.ids is None or (is_list and value.is_series))
        if isinstance(ref, Path) if by_order else is_list:
            with_ids, without = ("ref", name) if by_order else (name, "ref")
            raise UserError(
                f"{with_ids} has utterance ids, and {without} is text without any, so they cannot be paired. "
                f"Give {without} as a dict, or as the path of a file that exists."
            )
        if isinstance(value, Path):
            sources[name] = value
            continue
        ids = value.ids or []
        if by_order and isinstance(ref, Column):
            if len(value.texts) != len(ref.texts):
                raise UserError(
                    f"ref has {len(ref.texts)} utterances and {name} has {len(value.texts)}. "
                    "Give one text for each; the words of a single utterance go in one string."
                )
            ids = ref.ids or [str(place) for place in range(len(value.texts))]
        if repeated := [key for key, count in Counter(ids).items() if count > 1]:
            raise UserError(
                f"{name} has the id '{repeated[0]}' more than once. "
                "Give each utterance its own id, or pair them by their order with list()."
            )
        sources[name] = InMemory(name, dict(zip(ids, value.texts, strict=True)))
    return sources


def _measured(
    references: _Transcripts,
    outputs: Mapping[str, _Transcripts],
    speakers: Mapping[str, str] | None,
    by: By,
    seed: int,
    unscored: int,
) -> Score:
    systems = {name: align_all(references, hypotheses) for name, hypotheses in outputs.items()}
    comparison = Comparison(references, systems, speakers, seed)
    letters = sum(map(len, map(characters, references.values())))

    def alone(name: str) -> SystemScore:
        counts, (low, high) = systems[name].counts, comparison.interval(name, by)
        return SystemScore(
            wer=comparison.wer(name),
            errors=counts.errors,
            ref_words=sum(map(len, references.values())),
            **counts._asdict(),
            cer=100 * sum(character_error_counts(references, outputs[name]).values()) / letters,
            ci_low=_known(low),
            ci_high=_known(high),
            missing=len(references) - len(outputs[name]),
        )

    first = alone("hyp")
    result = Score(
        **asdict(first),
        utterances=len(references),
        sentences=comparison.groups("sentence"),
        speakers=None if speakers is None else comparison.groups("speaker"),
        by=by,
        no_interval=why_no_interval(by) if first.ci_low is None else None,
        unscored=unscored,
    )
    if "hyp2" not in systems:
        return result
    verdict = comparison.verdicts("hyp2", by)["hyp"]
    return replace(
        result,
        second=alone("hyp2"),
        difference=verdict.difference,
        difference_low=_known(verdict.low),
        difference_high=_known(verdict.high),
        no_difference_interval=why_no_interval(by, of_difference=True) if math.isnan(verdict.low) else None,
        p_value=_known(verdict.p_value),
        p_t_test=_known(comparison.t_test("hyp", "hyp2", by)),
        p_mapsswe=_known(comparison.segment_test("hyp", "hyp2").p_value),
        verdict=verdict.outcome,
    )


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _unscored(marks: Mapping[str, Mark], caller: Caller) -> str:
    if not marks:
        return ""
    name, mark = next(iter(marks.items()))
    return (
        f"As in a run, {len(marks)} utterances are not scored, since they hold a mark that may "
        f"stand for words, such as {mark.text} in '{name}'. "
        f"If it is a noise, name it with {caller.option('noise_marks')}."
    )


def _remarks(references: _Transcripts, transcripts: _Transcripts, advice_on_digits: str) -> Iterator[str]:
    if missing := [name for name in references if name not in transcripts]:
        yield (
            f"no hypothesis for {len(missing)} of {len(references)} utterances, such as '{missing[0]}'. "
            "Their words count as deleted."
        )
    others = filterfalse(str.isalpha, chain.from_iterable(transcripts.values()))
    if numbers := [word for word in others if any(map(str.isdigit, word))]:
        yield f"{len(numbers)} words keep their digits, such as '{numbers[0]}'.{advice_on_digits}"
