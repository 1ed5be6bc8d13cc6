"""Reading scored hypotheses from JSON lines, in the layouts that other recognisers' users write.

A line holds one hypothesis, or an utterance's whole list: as a list of objects or pairs, or as a list of
texts beside a list of scores. The key's name says whether higher or lower is better.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from morphgrid.corpora.transcript_columns import HYPOTHESES, IDS, LISTS, TEXTS, named
from morphgrid.errors import UserError
from morphgrid.files import json_object, read_lines

OWN_ID = "utterance"
"""The key under which `morphgrid nbest` writes the ids of a run."""
# NeMo's `text` is the reference, so a hypothesis's own names come first.
_TEXTS = (*HYPOTHESES, "rec_text", *TEXTS, "texts", "words")
_OTHER_SCORES = ("logprob", "logprobs", "sum_logprob", "avg_logprob", "sequences_scores", "logit_score")
_OTHER_COSTS = ("total",)
_TIMES = ("start", "offset")


class ScoreKeys(NamedTuple):
    """The user's choice of the key that holds a score (more is better) or a cost (less is better)."""

    score: str | None = None
    cost: str | None = None


class Scored(NamedTuple):
    line: int
    text: str
    score: float
    """More is better."""


class ScoredTexts(NamedTuple):
    lists: dict[str, list[Scored]]
    """By id, in the file's order."""
    key: str
    """The key that held the numbers."""
    has_own_ids: bool


def read_scored(
    path: Path, keys: ScoreKeys, encodings: Sequence[str] = (), *, own_scores: bool = True
) -> ScoredTexts:
    """Read each utterance's hypotheses with their scores.

    With `own_scores`, recognisers' own keys, such as `logprob`, are accepted as well as `score` and `cost`.
    Without it, the file is an exported list to which the user added scores, so `words` holds the hypothesis
    even if other texts were added too.
    """
    lists, id_keys = dict[str, list[Scored]](), set[str]()
    finder, firsts = _ScoreFinder(keys, own_scores), dict[str, tuple[int, object]]()
    texts = _TEXTS if own_scores else ("words", *_TEXTS)
    for number, line in enumerate(read_lines(path, encodings), 1):
        if not line.strip():
            continue
        try:
            if (fields := json_object(line)) is None:
                raise UserError("write JSON as one object a line, with an id, a text and a score.")
            id_key, name = _id(fields)
            is_whole, entries = _entries(fields, finder, texts)
            # Lines with one id are competing hypotheses, so they must not be whole lists or differ in time.
            part = number if is_whole else [fields.get(key) for key in _TIMES]
            if (first := firsts.setdefault(name, (number, part)))[1] != part:
                raise UserError(
                    f"the id '{name}' is on line {first[0]} too, with "
                    f"{'a list' if is_whole or isinstance(first[1], int) else 'another start'}. "
                    "Give each utterance an id of its own."
                )
        except UserError as error:
            raise UserError(f"{path}:{number}: {error}") from None
        id_keys.add(id_key)
        lists.setdefault(name, []).extend(Scored(number, text, score) for text, score in entries)
    if not lists:
        raise UserError(f"{path} is empty.")
    return ScoredTexts(lists, finder.key, id_keys == {OWN_ID})


class _ScoreFinder:
    """Finds the score among a hypothesis's fields. The key found first is used for the whole file."""

    def __init__(self, keys: ScoreKeys, own_scores: bool) -> None:
        self._own_scores = own_scores
        self.key, self._sign = keys.score or keys.cost or "", -1 if keys.cost else 1

    def raw_value(self, fields: Mapping[str, Any]) -> Any:
        if not self.key:
            self.key = self._usual_key(tuple(fields))
            self._sign = -1 if named([self.key], ("cost", "costs", *_OTHER_COSTS)) else 1
        if self.key not in fields:
            raise UserError(f"a hypothesis has no `{self.key}`. Its keys are {', '.join(fields)}.")
        return fields[self.key]

    def score(self, value: Any, text: str) -> float:
        try:
            number = float(value) if isinstance(value, int | float | str) else math.nan
        except (ValueError, OverflowError):
            number = math.nan
        if isinstance(value, bool) or not math.isfinite(number):
            shown = "null" if value is None else repr(value)[:40]
            raise UserError(f"the {self.key or 'score'} of '{text[:60]}' is {shown}. Give a finite number.")
        return self._sign * number

    def _usual_key(self, keys: tuple[str, ...]) -> str:
        # The singular comes first, because ESPnet also writes the components of `score` as `scores`.
        found = _named(keys, ("score", "cost")) or _named(keys, ("scores", "costs"))
        if not found and self._own_scores:
            # In pyctcdecode, lm_score is the sum of the acoustic score and the language model's.
            is_pyctcdecode = {"lm_score", "logit_score"} <= set(keys)
            found = ["lm_score"] if is_pyctcdecode else _named(keys, (*_OTHER_SCORES, *_OTHER_COSTS))
        if len(found) == 1:
            return found[0]
        problem = (
            f"it has both `{found[0]}` and `{found[1]}`"
            if found
            else f"it has no `score`, of which more is better, and no `cost`, of which less is better. "
            f"Its keys are {', '.join(keys)}"
        )
        raise UserError(f"{problem}. Name the one to use in the recipe, as `score: KEY` or `cost: KEY`.")


@lru_cache(maxsize=256)
def _named(keys: tuple[str, ...], names: tuple[str, ...]) -> list[str]:
    return named(keys, names)


def _id(fields: Mapping[str, Any]) -> tuple[str, str]:
    for key in _named(tuple(fields), (OWN_ID, *IDS)):
        if type(fields[key]) in (str, int) and (name := str(fields[key]).strip()):
            return key, name
    raise UserError(f"it has no utterance id. Give one under {', '.join((OWN_ID, *IDS[:2]))} or {IDS[5]}.")


def _entries(
    fields: Mapping[str, Any], finder: _ScoreFinder, texts: tuple[str, ...]
) -> tuple[bool, list[tuple[str, float]]]:
    """Return whether a line holds all of an utterance's list, and its texts with their scores."""
    holders = [key for key in _named(tuple(fields), LISTS) if isinstance(fields[key], list)]
    if len(holders) > 1:
        raise UserError(f"it has two lists, `{holders[0]}` and `{holders[1]}`. Keep one.")
    given = fields[holders[0]] if holders else _text(fields, texts)
    if isinstance(given, str):
        return False, [(given, finder.score(finder.raw_value(fields), given))]
    if not given or not all(isinstance(item, str) for item in given):
        return True, list(_list_items(given, finder))
    values = finder.raw_value(fields)
    if not isinstance(values, list) or len(values) != len(given):
        raise UserError(f"it has {len(given)} texts, so `{finder.key}` must be a list of as many numbers.")
    return True, [(text, finder.score(value, text)) for text, value in zip(given, values, strict=True)]


def _text(fields: Mapping[str, Any], texts: tuple[str, ...] = _TEXTS) -> str | list[Any]:
    for key in _named(tuple(fields), texts):
        if isinstance(value := fields[key], str | list):
            return value
        raise UserError(f"`{key}` must be a text, in quotes.")
    raise UserError(
        f"it has no hypothesis under text, words or {LISTS[0]}. Its keys are {', '.join(fields)}."
    )


def _list_items(items: Sequence[Any], finder: _ScoreFinder) -> Iterator[tuple[str, float]]:
    for item in items:
        if isinstance(item, dict) and isinstance(text := _text(item), str):
            yield text, finder.score(finder.raw_value(item), text)
        elif isinstance(item, list) and len(item) > 1 and isinstance(item[0], str):
            # NeMo's pairs and pyctcdecode's beams both start with the text, and end with the whole score.
            yield item[0], finder.score(item[-1], item[0])
        else:
            raise UserError(
                'write each hypothesis of a list as {"text": ..., "score": ...} or [text, score].'
            )
