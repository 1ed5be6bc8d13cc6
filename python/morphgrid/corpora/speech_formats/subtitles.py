"""Subtitles (SRT, WebVTT and SubStation) as a tier for each speaker."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from morphgrid.corpora.speech_formats.intervals import Interval
from morphgrid.corpora.speech_formats.tiers import Tier
from morphgrid.errors import UserError

_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]+)>")
_WORD_TIME = re.compile(r"<[\d:.]+>")
_TAG = re.compile(
    r"</?(?:[bciuv]|font|lang|ruby|rt|span)(?:[.\s][^<>]*)?>|<br ?/?>|\{\\[^{}]*\}", re.IGNORECASE
)
# As Zoom and WhisperX name who speaks: "Anna Petrova: ..." and "[SPEAKER_00]: ...".
_NAMED = re.compile(r"\[([^\[\]]{1,40})\]:\s*(.*)|([^\W\d][\w.'-]*(?: [\w.'-]+){0,2}):\s+(.*)")
_MOST_NAMED, _SOME_NAMED = 0.8, 0.1


def subtitle_tiers(content: str) -> list[Tier]:
    """Parse the cues, without markup, into a tier for each speaker. A name applies until the next name."""
    cues = list(_cues(content))
    named = [_NAMED.fullmatch(cue.text) for _, cue in cues]
    labels = _speakers(Counter(match[1] or match[3] for match in named if match), len(cues))
    # Two speakers may share a cue, each on a line.
    inner = re.compile(rf"(?<!\S)\[?(?:{'|'.join(map(re.escape, labels))})\]?:\s" if labels else "(?!)")
    tiers, last = dict[str | None, list[Interval]](), None
    for (voice, cue), match in zip(cues, named, strict=True):
        if match and not voice and (name := match[1] or match[3]) in labels:
            last, text = name, inner.sub("", match[2] or match[4] or "")
        else:
            text = inner.sub("", cue.text)
        tiers.setdefault(voice or last, []).append(cue._replace(text=text))
    return [Tier("", _trim_overlaps(intervals), speaker) for speaker, intervals in tiers.items()]


def _speakers(openings: Counter[str], cues: int) -> set[str]:
    """Return which of the words that open cues before a colon are speakers' names.

    A single cue's "Внимание: ..." is speech, not a name.
    """
    possible = {name for name in openings if name.isupper() or name.istitle()}
    if openings.total() > 1 and openings.total() >= _MOST_NAMED * cues:
        return possible | {name for name, count in openings.items() if count > 1 or openings.total() == cues}
    recurring = [openings[name] for name in possible if openings[name] > 1]
    if len(recurring) > 1 and sum(recurring) >= _SOME_NAMED * cues:
        return possible
    capitals = {name for name in possible if name.isupper()}
    numbered = {name for name in openings if re.match(r"(?i)speaker[ _]?\d", name)}
    return numbered | (capitals if sum(openings[name] for name in capitals) > 1 else set())


def _trim_overlaps(cues: list[Interval]) -> list[Interval]:
    """End each cue where the next starts, if most cues overlap, as automatic captions do."""
    lingering = {n for n, (cue, after) in enumerate(pairwise(cues)) if cue.start < after.start < cue.end}
    if len(lingering) < max(2, len(cues) / 2):
        return cues
    return [cue._replace(end=cues[n + 1].start) if n in lingering else cue for n, cue in enumerate(cues)]


def _cues(content: str) -> Iterator[tuple[str | None, Interval]]:
    import pysubs2

    is_vtt = content.lstrip().startswith("WEBVTT")
    kind = "vtt" if is_vtt else None if "[Script Info]" in content else "srt"
    try:
        cleaned = _bare_cues(content) if is_vtt else content
        events = pysubs2.SSAFile.from_string(cleaned, kind, keep_html_tags=True)
    except (pysubs2.Pysubs2Error, ValueError) as error:
        raise UserError("its subtitles are damaged") from error
    if kind and len(events) != content.count("-->"):
        raise UserError("its subtitles have a line of times that cannot be read")
    cues = [event for event in events if not event.is_comment]
    shown = [_lines(event.text) for event in cues]
    # YouTube's automatic captions scroll: each cue repeats the last line of the one before.
    repeats = [bool(lines) and lines[:1] == before[-1:] for before, lines in pairwise([[], *shown])]
    multiline = [is_repeat for is_repeat, lines in zip(repeats, shown, strict=True) if len(lines) > 1]
    is_rolling = sum(multiline) >= max(1 if _WORD_TIME.search(content) else 2, len(multiline) / 2)
    for event, lines, is_repeat in zip(cues, shown, repeats, strict=True):
        new = lines[1:] if is_rolling and is_repeat else lines
        voices = list(dict.fromkeys(voice.strip() for voice in _VOICE.findall(event.text)))
        speaker = " and ".join(voices) or event.name or None
        yield speaker, Interval(event.start / 1000, event.end / 1000, " ".join(new).replace("\\h", " "))


def _lines(text: str) -> list[str]:
    lines = (html.unescape(_TAG.sub("", line)).strip() for line in re.split(r"\\[Nn]", text))
    return list(filter(None, lines))


def _bare_cues(content: str) -> str:
    """Remove WebVTT's comments, styles, cue names and word times, which pysubs2 would take for text."""
    blocks = re.split(r"\n\n+|\n[ \t]+\n(?=(?:.*\n)?.*-->)", _WORD_TIME.sub("", content))
    cues = (re.search(r"^.*-->(?s:.*)", block, re.MULTILINE) for block in blocks)
    # pysubs2 takes a number at the end of a cue for the next cue's, so each cue gets one.
    return "".join(f"{cue[0].rstrip()}\n\n0\n" for cue in cues if cue)
