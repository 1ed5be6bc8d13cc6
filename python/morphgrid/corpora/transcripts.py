"""Reading references and hypotheses as the words that are scored, and matching their ids."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain
from typing import NamedTuple

from morphgrid.corpora.ids import matched
from morphgrid.corpora.speech.marks import Mark, without_marks
from morphgrid.corpora.transcript_columns import HYPOTHESES, REFERENCES, SPEAKERS, Wanted
from morphgrid.corpora.transcript_forms import Piece, Source, read_pieces
from morphgrid.errors import UserError
from morphgrid.grouping import grouped
from morphgrid.languages.base import Language
from morphgrid.languages.garbled import refuse_garbled
from morphgrid.scoring.align import cut_as
from morphgrid.scoring.variants import reconciled
from morphgrid.scoring.written import Written, read_aloud

_WHISPER_TOKEN = re.compile(r"<\|[^|<>]*\|>")
_CHANNELS = {"a": "1", "b": "2"}


@dataclass
class References:
    """The references of a set, as they are scored."""

    utterances: dict[str, Written]
    """The utterances that are scored."""
    unscored: dict[str, Mark] = field(default_factory=dict)
    """The others, each with the mark for which it is left out."""
    recordings: dict[str, list[Piece]] = field(default_factory=dict)
    """For an STM file, the segments of each recording, each under the name of its utterance."""
    noises: Collection[str] = ()

    @property
    def words(self) -> dict[str, list[str]]:
        return {name: utterance.words for name, utterance in self.utterances.items()}

    @property
    def speakers(self) -> dict[str, str] | None:
        """Each utterance's speaker, if the references came as STM."""
        return {segment.name: segment.speaker for segment in chain(*self.recordings.values())} or None

    @property
    def ids(self) -> list[str]:
        """The ids by which another file may refer to these references."""
        return list(self.recordings) or [*self.utterances, *self.unscored]


class _Hypothesis(NamedTuple):
    utterances: list[str]
    """The utterances that the text covers. There are several if it cannot be divided among them by time."""
    text: str


def read_transcripts(
    path: Source, language: Language | None = None, wanted: Wanted | None = None, noises: Collection[str] = ()
) -> References:
    """Read references. As in a run, marks are removed, and one that may hide words excludes its utterance."""
    result, texts = References({}, noises=noises), dict[str, str]()
    for name, pieces in _read(path, language, wanted or Wanted(REFERENCES)).items():
        if pieces[0].kind in ("segment", "ignored"):
            result.recordings[name] = segments = _named(pieces)
            texts |= {segment.name: segment.text for segment in segments if segment.kind == "segment"}
        else:
            texts[name] = _joined(path, pieces)
    for name, text in texts.items():
        texts[name], marks = _unmarked(text, noises)
        if hiding := [mark for mark in marks if mark.is_speech]:
            result.unscored[name] = hiding[0]
    scored = [name for name in texts if name not in result.unscored]
    result.utterances = dict(zip(scored, read_aloud([texts[name] for name in scored], language), strict=True))
    return result


def read_hypotheses(
    path: Source,
    references: References,
    language: Language | None = None,
    wanted: Wanted | None = None,
    others: Collection[str] = (),
    *,
    reconcile: bool = True,
) -> dict[str, list[str]]:
    """Return a recogniser's words for each reference that it covers. The ids of `others` are skipped.

    With `reconcile`, digits and abbreviations are read as the reference has them, if that is a valid reading.
    """
    given = _read(path, language, wanted or Wanted(HYPOTHESES), names := references.ids)
    hypotheses: list[_Hypothesis] = []
    for name, written in hypothesis_ids(path, given, names, others).items():
        if references.recordings:
            hypotheses += _by_segment(path, given[written], references.recordings[name], references.unscored)
        elif name in references.utterances:
            hypotheses.append(_Hypothesis([name], _joined(path, given[written])))
    read = hypothesis_words([entry.text for entry in hypotheses], language, references.noises)
    found: dict[str, list[str]] = {}
    for (covered, _), hypothesis in zip(hypotheses, read, strict=True):
        parts, words = [references.utterances[name] for name in covered], hypothesis.words
        if language and reconcile:
            reference = [word for part in parts for word in part.words]
            whole = Written(reference, " ".join(part.text for part in parts).strip())
            words = reconciled(whole, hypothesis, language)
        if len(parts) == 1:
            found[covered[0]] = words
        else:
            found.update(zip(covered, cut_as([part.words for part in parts], words), strict=True))
    return found


def hypothesis_ids(
    path: Source, given: Iterable[str], names: Collection[str], others: Collection[str] = ()
) -> dict[str, str]:
    """Return the id that a file gives each of `names`.

    An id that matches no name and none of `others` is refused.
    """
    ids, unmatched = matched(path, given, names, others)
    if unmatched:
        raise UserError(
            f"{path}: no reference has the id '{unmatched[0]}'"
            + f", or {len(unmatched) - 1} more of its ids" * (len(unmatched) > 1)
            + f". The references' ids look like '{next(iter(names), '')}'. Check that both are of one set."
        )
    return ids


def hypothesis_words(
    texts: Iterable[str], language: Language | None, noises: Collection[str] = ()
) -> list[Written]:
    """Return the words of what a recogniser wrote, as they are read without a reference."""
    return read_aloud([_unmarked(text, noises)[0] for text in texts], language)


def read_speakers(path: Source, references: References, language: Language | None = None) -> dict[str, str]:
    """Read the speaker of each reference from a file like Kaldi's utt2spk, which may list more."""
    given = _read(path, language, Wanted(SPEAKERS))
    ids, _ = matched(path, given, references.ids)
    recordings = {
        segment.name: name for name, segments in references.recordings.items() for segment in segments
    }
    listed = {name: given[written][0].text for name, written in ids.items()}
    speakers = {name: listed.get(recordings.get(name, name), "") for name in references.utterances}
    if missing := [name for name, speaker in speakers.items() if not speaker]:
        raise UserError(f"{path}: it gives no speaker for {len(missing)} utterances, such as '{missing[0]}'.")
    return speakers


def _read(
    path: Source, language: Language | None, wanted: Wanted, names: Collection[str] = ()
) -> dict[str, list[Piece]]:
    found = read_pieces(path, language.encodings if language else (), wanted, names)
    if language:
        lines = grouped(chain(*found.values()), lambda piece: piece.line)
        texts = {number: " ".join(piece.text for piece in pieces) for number, pieces in lines.items()}
        refuse_garbled(texts, language, path)
    return found


def _unmarked(text: str, noises: Collection[str]) -> tuple[str, list[Mark]]:
    if not noises and text.replace(" ", "").isalpha():  # Most texts are letters alone.
        return text, []
    stretches, marks = without_marks(_WHISPER_TOKEN.sub(" ", text), noises)
    return " ".join(stretches), marks


def _joined(path: Source, pieces: Sequence[Piece]) -> str:
    if len(pieces) == 1:
        return pieces[0].text
    if len({piece.channel for piece in pieces}) > 1:
        raise UserError(
            f"{path}: '{pieces[0].name}' has several channels. "
            "Give each an id of its own, or give the references as STM."
        )
    return " ".join(piece.text for piece in pieces)


def _named(segments: Sequence[Piece]) -> list[Piece]:
    if len(segments) == 1:
        return list(segments)
    return [segment._replace(name=f"{segment.name}, line {segment.line}") for segment in segments]


def _by_segment(
    path: Source, pieces: Sequence[Piece], segments: Sequence[Piece], unscored: Mapping[str, Mark]
) -> Iterator[_Hypothesis]:
    """Divide one recording's recognised words among its scored reference segments."""
    channels, hypotheses = _by_channel(segments), _by_channel(pieces)
    if "" in hypotheses:
        channels = {"": list(segments)}
    if unknown := hypotheses.keys() - channels.keys():
        raise UserError(f"{path}: the references have no channel {min(unknown)} of '{pieces[0].name}'.")
    for channel, channel_segments in channels.items():
        scored = [segment.kind == "segment" and segment.name not in unscored for segment in channel_segments]
        names = [
            segment.name for segment, is_scored in zip(channel_segments, scored, strict=True) if is_scored
        ]
        if not names:
            continue
        if not all(piece.times for piece in pieces):
            excluded = [
                segment for segment, is_scored in zip(channel_segments, scored, strict=True) if not is_scored
            ]
            if excluded and any(piece.text for piece in pieces):
                raise UserError(
                    f"{path}: '{pieces[0].name}' has no times, so its words cannot be kept out of the "
                    f"stretch that line {excluded[0].line} of the references leaves unscored. "
                    "Give CTM, or Whisper's json, tsv, srt or vtt."
                )
            yield _Hypothesis(names, _joined(path, pieces))
            continue
        # As in sclite, a word goes to the first segment that ends after its middle, or else to the last.
        ends = list(
            accumulate((round(segment.times[1], 6) for segment in channel_segments if segment.times), max)
        )
        placed = [
            (min(bisect_right(ends, round(middle, 6)), len(channel_segments) - 1), word)
            for middle, word in _middles(hypotheses.get(channel, ()))
        ]
        if pieces[0].kind != "word":  # Times within a cue are only estimates.
            yield _Hypothesis(names, " ".join(word for place, word in placed if scored[place]))
            continue
        words: list[list[str]] = [[] for _ in channel_segments]
        for place, word in placed:
            words[place].append(word)
        for turn in _turns(channel_segments, scored):
            yield _Hypothesis(
                [channel_segments[n].name for n in turn], " ".join(word for n in turn for word in words[n])
            )


def _turns(segments: Sequence[Piece], scored: Sequence[bool]) -> list[list[int]]:
    """Return the indices of the scored segments, in groups that one speaker says without a gap.

    A boundary inside such a group is arbitrary, so a word is not wrong for lying on its other side.
    """
    turns: list[list[int]] = []
    last = None
    for place, segment in enumerate(segments):
        if scored[place] and segment.times:
            if last != (place - 1, segment.speaker, segment.times[0]):
                turns.append([])
            turns[-1].append(place)
            last = place, segment.speaker, segment.times[1]
    return turns


def _by_channel(pieces: Iterable[Piece]) -> dict[str, list[Piece]]:
    return grouped(pieces, lambda piece: _CHANNELS.get(piece.channel.lower(), piece.channel.lower()))


def _middles(pieces: Iterable[Piece]) -> Iterator[tuple[float, str]]:
    """Yield the middle time of each word, and the word. The words of a cue share its time equally."""
    for piece in pieces:
        (start, end), words = piece.times or (0, 0), piece.text.split()
        yield from ((start + (end - start) * (n + 0.5) / len(words), word) for n, word in enumerate(words))
