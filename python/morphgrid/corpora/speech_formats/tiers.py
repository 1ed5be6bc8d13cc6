"""Choosing the tiers of a timed transcript that hold speech, and finding their speakers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from statistics import median
from typing import NamedTuple
from unicodedata import name as character_name

from morphgrid.corpora.speech_formats import tier_names
from morphgrid.corpora.speech_formats.intervals import Interval, are_words, covered, overlap, shared_time
from morphgrid.errors import UserError

EMPTY = "its transcript is empty"
_MOST_OVERLAP = 0.6
"""People in conversation speak at once for far less than this share of their speech."""
_SPARSE = 0.15
"""A tier with less than this share of the time may hold comments."""
_SILENCE = re.compile(
    r"[<\[{(!]?(?:sil|sp|pau|pause|silence|silent|eps)[>\]})]?|<p:?>|h#|[_#]*", re.IGNORECASE
)


class Tier(NamedTuple):
    """A named track of intervals in a timed transcript."""

    name: str
    intervals: list[Interval]
    speaker: str | None = None
    """The speaker, if the file gives one separately from the tier's name."""
    kind: str = ""
    """ELAN's linguistic type."""
    root: str = ""
    """For a dependent tier in ELAN, such as a translation, the name of its top-level ancestor."""


def speech_tiers(tiers: Iterable[Tier], wanted: Sequence[str] = ()) -> list[Tier]:
    """Choose the tiers that hold the transcript, and give each its speaker if it has one.

    `wanted` are patterns for their names. Without them, the tiers' names and contents decide.
    """
    filled = [
        tier._replace(intervals=intervals) for tier in tiers if (intervals := _without_pauses(tier.intervals))
    ]
    names = ", ".join(tier.name for tier in filled if tier.name)
    labelled = next((tier for tier in filled if tier_names.lists_speakers(tier.name)), None)
    if wanted:
        chosen = [tier for tier in filled if any(p == tier.name or fnmatchcase(tier.name, p) for p in wanted)]
    else:
        chosen = _by_name_and_content(filled)
    if not chosen:
        raise UserError(
            f"none of its tiers ({names}) is known to hold speech: name them in the corpus's `tiers`"
            if names
            else "its transcript holds phones, not words"
            if filled
            else EMPTY
        )
    if labelled and len(chosen) == 1 and chosen[0] is not labelled and not _speaker(chosen[0]):
        return _split_by_speaker(chosen[0], labelled)
    has_participants = all(tier.speaker for tier in chosen)
    chosen = [tier._replace(speaker=_speaker(tier)) for tier in chosen]
    # Subtitles and tables have no tiers of their own, only speakers.
    if not wanted and names:
        chosen = _without_repeats(chosen)
        is_crowded = overlap(interval for tier in chosen for interval in tier.intervals) > _MOST_OVERLAP
        if len(chosen) > 1 and (_has_a_copy(chosen) or (is_crowded and not has_participants)):
            raise _same_time_error(chosen)
    return chosen


def _same_time_error(tiers: Iterable[Tier]) -> UserError:
    return UserError(
        f"its tiers ({', '.join(tier.name for tier in tiers)}) cover the same time, as a translation would: "
        "name those that hold speech in the corpus's `tiers`"
    )


def _without_pauses(intervals: Iterable[Interval]) -> list[Interval]:
    """Drop the pauses, and turn an aligner's `spn`, which stands for an unknown word, into a mark."""
    texts = ((interval, " ".join(interval.text.split())) for interval in intervals)
    return [
        interval._replace(text="<spn>" if text == "spn" else text)
        for interval, text in texts
        if not _SILENCE.fullmatch(text)
    ]


def _are_ids(intervals: Sequence[Interval]) -> bool:
    """Return whether all the texts look like ids, such as "talk 12" or "talk.012"."""
    return all(interval.text[-1].isdigit() and interval.text.count(" ") < 2 for interval in intervals)


def _are_tags(intervals: Sequence[Interval]) -> bool:
    """Return whether the texts are ids or a few repeated words, as in a tier that marks turns A and B."""
    texts = {interval.text for interval in intervals}
    return _are_ids(intervals) or (are_words(intervals) and len(texts) <= min(5, len(intervals) / 2))


def _are_phones(intervals: Sequence[Interval]) -> bool:
    """Return whether the labels are brief and look like phones: up to three characters, or HTK's a-b+c."""
    short = sum(
        len(i.text) <= 3 or bool(re.fullmatch(r"\S+-\S+\+\S+|\S{1,3}_[BIES]", i.text)) for i in intervals
    )
    is_brief = median(interval.end - interval.start for interval in intervals) < 0.16
    return len(intervals) > 2 and short >= 0.85 * len(intervals) and is_brief


def _is_named_speech(tier: Tier) -> bool:
    return tier_names.is_speech(f"{tier.name} {tier.kind}")


def _speaker(tier: Tier) -> str | None:
    is_inherited = tier.root and "@" not in tier.name and not tier_names.is_annotation(tier.root)
    return tier.speaker or tier_names.speaker_in(tier.root if is_inherited else tier.name)


def _by_name_and_content(tiers: Sequence[Tier]) -> list[Tier]:
    possible = [
        tier
        for tier in tiers
        if not (tier_names.is_annotation(tier.name) or tier_names.is_annotation(tier.kind))
        and (_is_named_speech(tier) or not tier.root)
        and not (_are_phones(tier.intervals) and not re.search("word|слова|słowa", tier.name.casefold()))
    ]
    # A tier called "English" beside "Anna" is a translation. Beside "Russian", either may be.
    possible = [tier for tier in possible if not tier_names.is_language(tier.name)] or possible
    # A top tier may hold the text, or only ids such as "talk 12" with the text below them.
    with_text = {
        tier.name for tier in possible if not are_words(tier.intervals) and not _are_ids(tier.intervals)
    }
    possible = [tier for tier in possible if not tier.root or tier.root not in with_text]
    # Beside a tier that is just called "text" or "words", other names are not those of speakers.
    if any(tier_names.is_speech(tier.name) and not _speaker(tier) for tier in possible):
        return list(filter(_is_named_speech, possible))
    return [tier for tier in possible if not _holds_comments(tier, possible)]


def _holds_comments(tier: Tier, tiers: Sequence[Tier]) -> bool:
    """Return whether a sparse tier with an unknown name holds comments rather than speech.

    It does if it lies within the others' speech, is in another script, or cannot be said in its time.
    """
    if tier.speaker or _is_named_speech(tier):
        return False
    others = [interval for other in tiers if other is not tier for interval in other.intervals]
    if (seconds := covered(tier.intervals)) >= _SPARSE * covered([*tier.intervals, *others]):
        return False
    return (
        shared_time(tier.intervals, others) >= 0.8 * seconds
        or _script(tier.intervals) != _script(others)
        or (_has_speech_rate(others) and not _has_speech_rate(tier.intervals))
    )


def _letters(intervals: Iterable[Interval]) -> Counter[str]:
    return Counter(filter(str.isalpha, "".join(interval.text for interval in intervals)))


def _script(intervals: Iterable[Interval]) -> list[str]:
    """Return the script of the commonest letter, such as ["CYRILLIC"], or [] if there are no letters."""
    return [character_name(letter, "?").split()[0] for letter, _ in _letters(intervals).most_common(1)]


def _has_speech_rate(intervals: Sequence[Interval]) -> bool:
    """Return whether there are 1 to 40 letters a second. People say about 13."""
    return covered(intervals) <= _letters(intervals).total() <= 40 * covered(intervals)


def _without_repeats(tiers: Sequence[Tier]) -> list[Tier]:
    """Keep one tier where several hold the same speech, preferring utterances to single words."""

    def rank(tier: Tier) -> tuple[bool, bool, bool]:
        return _are_tags(tier.intervals), not _is_named_speech(tier), not tier_names.is_orthography(tier.name)

    kept: list[Tier] = []
    for tier in sorted(tiers, key=lambda t: (rank(t), are_words(t.intervals))):
        rival = next((n for n, other in enumerate(kept) if _cover_same_speech(tier, other)), None)
        if rival is None:
            kept.append(tier)
            continue
        rival_words, words = _vocabulary(kept[rival]), _vocabulary(tier)
        # Of `text` and `transcription`, or `text_en` and `text_ru`, either may be what was said.
        if rank(tier) == rank(kept[rival]) and 2 * len(rival_words & words) < min(
            len(rival_words), len(words)
        ):
            raise _same_time_error([kept[rival], tier])
        is_longer = are_words(kept[rival].intervals) and not are_words(tier.intervals)
        if is_longer and len(rival_words & words) >= 0.8 * len(rival_words):
            kept[rival] = tier
    return kept


def _cover_same_speech(a: Tier, b: Tier) -> bool:
    shorter = min(covered(a.intervals), covered(b.intervals))
    return a.speaker == b.speaker and shared_time(a.intervals, b.intervals) >= 0.5 * shorter


def _has_a_copy(tiers: Sequence[Tier]) -> bool:
    """Return whether some tier shares most of its intervals' times with other tiers."""
    spans = Counter(span for tier in tiers for span in {interval[:2] for interval in tier.intervals})
    copies = ((sum(spans[i[:2]] > 1 for i in tier.intervals), len(tier.intervals)) for tier in tiers)
    return any(shared > 1 and shared >= 0.8 * count for shared, count in copies)


def _vocabulary(tier: Tier) -> set[str]:
    return {word for interval in tier.intervals for word in re.findall(r"\w+", interval.text.casefold())}


def _split_by_speaker(transcript: Tier, speakers: Tier) -> list[Tier]:
    """Split the transcript into a tier for each speaker, by the labels of the tier `speakers`."""
    turns, place = sorted(speakers.intervals), 0
    by_speaker: dict[str | None, list[Interval]] = {}
    for interval in sorted(transcript.intervals):
        middle = (interval.start + interval.end) / 2
        while place + 1 < len(turns) and turns[place + 1].start <= middle:
            place += 1
        is_inside = turns[place].start <= middle <= turns[place].end
        by_speaker.setdefault(turns[place].text if is_inside else None, []).append(interval)
    return [Tier(transcript.name, intervals, speaker) for speaker, intervals in by_speaker.items()]
