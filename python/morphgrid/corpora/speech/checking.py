"""Opening each utterance's recording or features, and checking that not too many of them fail."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from morphgrid.corpora.records import LeftOut, Utterance
from morphgrid.corpora.speech import audio, features
from morphgrid.corpora.speech.causes import by_cause
from morphgrid.corpora.speech.decoding import Samples
from morphgrid.corpora.speech.gathering import Gathered, Member
from morphgrid.errors import UserError


class Measured(NamedTuple):
    """An utterance whose recording or features could be read, with its duration."""

    member: Member
    """Its span is removed if the recording turned out to be cut already."""
    seconds: float
    source_rate: int | None
    """The recording's original sample rate, or None for features."""


def measure(
    members: Sequence[Member], sample_rate: int, keep: Callable[[Member, Samples], None] | None = None
) -> tuple[list[Measured], list[LeftOut]]:
    """Open each member's audio or features, and return the usable members and those left out.

    `keep` is called with the samples of each usable recording.
    """
    stored = {m.id: m.utterance.features for m in members if m.utterance.features and not m.utterance.fault}
    durations = features.durations(stored) if stored else {}
    usable, lost = [], []
    for member in sorted(members, key=_reading_order):
        utterance = member.utterance
        try:
            if utterance.fault:
                raise UserError(utterance.fault)
            if utterance.audio:
                samples, rate = audio.load(utterance.audio, sample_rate)
                if audio.is_whole_recording(utterance.audio, len(samples), sample_rate):
                    utterance = replace(utterance, audio=utterance.audio._replace(span=None))
                seconds = len(samples) / sample_rate
                usable.append(Measured(member._replace(utterance=utterance), seconds, rate))
                if keep:
                    keep(member, samples)
            elif member.id in durations:
                usable.append(Measured(member, durations[member.id], None))
            else:
                raise UserError("its features cannot be read")
        except UserError as error:
            lost.append(LeftOut(utterance.id, utterance.origin, str(error)))
    audio.forget()
    return usable, lost


def _reading_order(member: Member) -> tuple[str, str, int]:
    """Return a key that sorts by recording, so that each recording or Parquet table is read only once."""
    source = member.utterance.audio
    if not source or not (source.span or source.cell):
        return "", "", 0
    return str(source.path), source.command or "", source.cell[1] if source.cell else source.offset or 0


def corpus_errors(gathered: Gathered, most_left_out: float) -> Iterator[str]:
    """Yield the errors that can be found before any recording is opened."""
    yield from gathered.errors
    usable = [m.utterance for members in gathered.sets.values() for m in members if not m.utterance.fault]
    if len({utterance.audio is None for utterance in usable}) > 1:
        yield "Some utterances have audio and others only features. Leave one kind out."
    for name, corpus in gathered.corpora.items():
        yield from excess(name, len(corpus.utterances), corpus.left_out, most_left_out)
    for name, members in gathered.sets.items():
        yield from _unread_recordings(name, [member.utterance for member in members], most_left_out)


def _unread_recordings(name: str, utterances: Sequence[Utterance], most_left_out: float) -> Iterator[str]:
    """Yield an error if a set loses too much, counting a lost recording as the utterances it may hold."""
    unread = [utterance for utterance in utterances if utterance.stands_for > 1]
    lost = sum(utterance.stands_for or 1 for utterance in utterances if utterance.fault)
    total = lost + sum(not utterance.fault for utterance in utterances)
    if unread and lost > most_left_out * total:
        causes = by_cause(LeftOut(u.id, u.origin, str(u.fault)) for u in unread)
        yield (
            f"{name} loses about {lost / total:.0%} of its utterances, since {len(unread):,} recording(s) "
            "are left out whole. Correct the corpus, or raise speech.most_left_out."
        ) + "".join(f"\n  {line}" for line in causes)


def total_errors(
    gathered: Gathered, usable: int, lost: Sequence[LeftOut], most_left_out: float
) -> Iterator[str]:
    """Yield an error if the sets' losses and the lines in no set together exceed `most_left_out`."""
    if unplaced := gathered.unplaced:
        yield from excess("the speech", usable, [*unplaced, *lost], most_left_out)


def excess(name: str, usable: int, lost: Sequence[LeftOut], most_left_out: float) -> Iterator[str]:
    """Yield an error if `name` has no usable utterance, or lost more than the share `most_left_out`."""
    if not usable or len(lost) > most_left_out * (usable + len(lost)):
        listed = "".join(f"\n  {line}" for line in by_cause(lost))
        yield (
            f"{name} has {usable} usable utterances of {usable + len(lost)}. "
            "Correct the corpus or its split, "
            f"or raise speech.most_left_out.{listed}"
        )
