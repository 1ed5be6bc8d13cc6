"""Scoring digits and abbreviations, which can be read aloud in several ways.

`2 книгами` is correct for двумя книгами, and `itd.` for `itd`. The reference never changes, so that all
systems are scored against the same words. Instead, wherever one reading makes the two agree, the hypothesis
takes the reference's words.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from morphgrid.errors import UserError
from morphgrid.grouping import grouped
from morphgrid.languages.base import Language
from morphgrid.languages.numerals import roman_value
from morphgrid.languages.readings import readings
from morphgrid.scoring.align import align
from morphgrid.scoring.alignments import GAP_COST, SUBSTITUTION_COST
from morphgrid.scoring.words import scored_words
from morphgrid.scoring.written import Written, bare_words

Words = tuple[str, ...]
# Digits, then any letters that are joined to them: 10:30, 10 000, 2,5, 5-го, 5км.
_NUMBER = re.compile(
    r"((?<![\d:])[012]?\d:[0-5]\d(?!:?\d)|\d{1,3}(?: \d{3})+(?!\d)|\d+(?:,\d+|\.\d(?!\.?\d))?)"
    r"(?:-?([^\W\d_]{1,3})(?!\w))?"
)
_ROMAN = re.compile("[ivxlcdm]+")
_LONGEST_DOTLESS = 4  # The most letters of an abbreviation that is recognised without its dot.
_USUAL_STEPS, _MOST_STEPS = 40, 400  # The alignment steps in a part that is searched at once.


class _Span(NamedTuple):
    """A run of words on one side that was written differently, with the forms that may stand for it."""

    start: int
    end: int
    variants: frozenset[Words]
    inflects: bool = False
    """Whether the writing leaves the endings open, as км does."""


class _Token(NamedTuple):
    text: str
    is_number: bool = False
    joined: bool = False
    """Whether it is attached to the number before it, and so may be that number's ending."""


def reconciled(reference: Written, hypothesis: Written, language: Language) -> list[str]:
    """Return the hypothesis's words, with its digits and abbreviations read to fit the reference best."""
    ref, hyp = reference.words, hypothesis.words
    if ref == hyp:
        return hyp
    # Digits in the reference keep the reading that the normaliser gives them in a run.
    ref_spans = [*_spans(reference, language, open_readings=False), *_dotless(ref, hyp, language)]
    hyp_spans = [*_spans(hypothesis, language, open_readings=True), *_dotless(hyp, ref, language)]
    if not ref_spans and not hyp_spans:
        return hyp
    ref_ends, hyp_ends = (grouped(spans, lambda span: span.end) for spans in (ref_spans, hyp_spans))
    words = []
    for (a, i), (b, j) in pairwise(_cuts(ref, hyp, ref_spans, hyp_spans)):
        jumps = defaultdict(list)
        for span in (
            span for end in range(a + 1, b + 1) for span in ref_ends.get(end, ()) if span.start >= a
        ):
            for start, end in _equivalents(span, ref, hyp, range(i, j), language):
                jumps[span.end - a, end - i].append((span.start - a, start - i))
        for span in (
            span for end in range(i + 1, j + 1) for span in hyp_ends.get(end, ()) if span.start >= i
        ):
            for start, end in _equivalents(span, hyp, ref, range(a, b), language):
                jumps[end - a, span.end - i].append((start - a, span.start - i))
        words += _cheapest_hypothesis(ref[a:b], hyp[i:j], jumps) if jumps else hyp[i:j]
    return words


def _tokens(text: str) -> Iterator[_Token]:
    parts = _NUMBER.split(text)
    for between, number, letters in zip(parts[::3], [*parts[1::3], None], [*parts[2::3], None], strict=True):
        yield from map(_Token, bare_words(between))
        if number:
            yield _Token(number.replace(" ", "").replace(".", ","), is_number=True)
        if letters:
            yield _Token(letters.lower(), joined=True)


def _spans(written: Written, language: Language, open_readings: bool) -> Iterator[_Span]:
    """Yield the stretches in which the scored words differ from the written text."""
    if not written.text:
        return
    tokens = list(_tokens(written.text))
    plain = ["" if token.is_number else token.text for token in tokens]
    if plain == written.words:
        return
    at = start = 0
    for same, run in groupby(align(plain, written.words), lambda pair: pair[0] == pair[1]):
        pairs = list(run)
        after, end = at + sum(a is not None for a, _ in pairs), start + sum(b is not None for _, b in pairs)
        if not same:
            for span in _split_at_numbers(tokens[at:after], written.words, range(start, end), language):
                is_number = any(word[0].isdigit() for words in span.variants for word in words)
                if span.start < span.end and (open_readings or not is_number):
                    yield span._replace(inflects=span.inflects and open_readings)
        at, start = after, end


def _split_at_numbers(
    tokens: Sequence[_Token], words: Sequence[str], places: range, language: Language
) -> Iterator[_Span]:
    """Yield a span for each number whose reading is among the words, and spans for what lies between."""
    start, pending, skip = places.start, list[_Token](), False
    for token, following in pairwise([*tokens, _Token("")]):
        if skip:
            skip = False
            continue
        number = str(roman_value(token.text.upper())) if _ROMAN.fullmatch(token.text) else token.text
        variants = _readings(language.code, number) if number[:1].isdigit() else frozenset()
        if not (found := _occurrences(variants, words, range(start, places.stop))):
            pending.append(token)
            continue
        first, end = min(found, key=lambda place: (place[0], -place[1]))
        if following.joined and words[end - 1].endswith(following.text[-1]):  # 5-го is not пять
            skip = True
            ending = following.text if words[end - 1].endswith(following.text) else following.text[-1]
            variants = frozenset(
                form for form in variants if form[-1].endswith(ending) or form == (token.text,)
            )
        yield _between(pending, words, start, first, language)
        yield _Span(first, end, variants)
        start, pending = end, []
    yield _between(pending, words, start, places.stop, language)


def _between(
    tokens: Sequence[_Token], words: Sequence[str], start: int, end: int, language: Language
) -> _Span:
    written, spoken = tuple(token.text for token in tokens), words[start:end]
    if len(tokens) == 1 and tokens[0].is_number:
        return _Span(start, end, _readings(language.code, written[0]))
    # Only an abbreviation leaves the ending open. An old spelling (домъ) or a compound (5-летний) shows it.
    shortened = len("".join(written)) + 2 <= len("".join(spoken))
    has_ending = any(len(text) > 1 and word.endswith(text) for text in written for word in spoken)
    is_open = shortened and not has_ending and not any(token.is_number for token in tokens)
    return _Span(start, end, frozenset(filter(None, [written])), is_open)


@lru_cache(maxsize=4096)
def _readings(code: str, number: str) -> frozenset[Words]:
    return frozenset(tuple(scored_words(one)) for one in (number, *readings(code, number)))


def _dotless(words: Sequence[str], others: Sequence[str], language: Language) -> Iterator[_Span]:
    """Yield a span for each abbreviation of several words that was written without its dot: itd."""
    present = set(others)
    for at, word in enumerate(words):
        may_be_short = 1 < len(word) <= _LONGEST_DOTLESS and word not in present
        if may_be_short and len(full := _expanded_with_dot(word, language)) > 1:
            yield _Span(at, at + 1, frozenset([full]))


@cache
def _expanded_with_dot(word: str, language: Language) -> Words:
    with suppress(UserError):
        full = tuple(scored_words(language.plain(" ".join(language.transcript(f"{word}.")))))
        return full if len("".join(full)) > len(word) + 1 else ()
    return ()


def _occurrences(variants: frozenset[Words], words: Sequence[str], places: range) -> list[tuple[int, int]]:
    return [
        (at, at + length)
        for length in set(map(len, variants))
        for at in range(places.start, places.stop - length + 1)
        if tuple(words[at : at + length]) in variants
    ]


def _equivalents(
    span: _Span, side: Sequence[str], other: Sequence[str], places: range, language: Language
) -> list[tuple[int, int]]:
    """Return the stretches of the other side that are a valid reading of the span."""
    found, words = _occurrences(span.variants, other, places), side[span.start : span.end]
    for at in range(places.start, places.stop - len(words) + 1) if span.inflects else ():
        if all(_same_word(a, b, language) for a, b in zip(words, other[at : at + len(words)], strict=True)):
            found.append((at, at + len(words)))
    return found


def _same_word(a: str, b: str, language: Language) -> bool:
    """Return whether two words differ at most in their endings."""
    return a == b or (a[:2] == b[:2] and _stem(a, language) == _stem(b, language))


@cache
def _stem(word: str, language: Language) -> str:
    with suppress(UserError):  # A language without rules knows no endings.
        return "".join(morph.text for morph in language.morphemes([word])[0] if morph.kind != "ending")
    return word


def _cuts(
    ref: Sequence[str], hyp: Sequence[str], ref_spans: Sequence[_Span], hyp_spans: Sequence[_Span]
) -> Iterator[tuple[int, int]]:
    """Yield the points at which a long pair is split, so that the search takes linear time.

    If possible, they lie in the middle of correct words.
    """
    near_ref, near_hyp = (
        {at for s in spans for at in range(s.start, s.end + 1)} for spans in (ref_spans, hyp_spans)
    )
    i = j = steps = right = 0
    yield 0, 0
    for a, b in align(ref, hyp) if max(len(ref), len(hyp)) > _USUAL_STEPS else ():
        i, j, steps, right = i + (a is not None), j + (b is not None), steps + 1, (right + 1) * (a == b)
        clear = i not in near_ref and j not in near_hyp
        if steps >= 2 * _MOST_STEPS or (clear and steps >= (_USUAL_STEPS if right > 2 else _MOST_STEPS)):
            yield i, j
            steps = 0
    yield len(ref), len(hyp)


def _cheapest_hypothesis(
    ref: Sequence[str], hyp: Sequence[str], jumps: dict[tuple[int, int], list[tuple[int, int]]]
) -> list[str]:
    """Return the hypothesis's words on the cheapest alignment.

    A jump matches a stretch of each side at no cost, and takes the reference's words.
    """
    # For each point of the table: its cost, the point before it, and the hypothesis's words between the two.
    best: dict[tuple[int, int], tuple[int, tuple[int, int], Sequence[str]]] = {(0, 0): (0, (0, 0), ())}
    for i in range(len(ref) + 1):
        for j in range(0 if i else 1, len(hyp) + 1):
            steps = [(0, before, ref[before[0] : i]) for before in jumps.get((i, j), ())]
            if i and j:
                steps.append((SUBSTITUTION_COST * (ref[i - 1] != hyp[j - 1]), (i - 1, j - 1), hyp[j - 1 : j]))
            if j:
                steps.append((GAP_COST, (i, j - 1), hyp[j - 1 : j]))
            if i:
                steps.append((GAP_COST, (i - 1, j), ()))
            totals = ((best[at][0] + cost, at, words) for cost, at, words in steps)
            best[i, j] = min(totals, key=lambda total: total[0])
    backwards, place = list[str](), (len(ref), len(hyp))
    while place != (0, 0):
        _, place, words = best[place]
        backwards += reversed(words)
    return backwards[::-1]
