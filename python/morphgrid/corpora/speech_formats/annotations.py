"""Reading the tiers of Praat's TextGrids and ELAN's files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from morphgrid.corpora.speech_formats.intervals import Interval
from morphgrid.corpora.speech_formats.places import stem
from morphgrid.corpora.speech_formats.tiers import Tier
from morphgrid.errors import UserError

_DAMAGED = "its TextGrid is damaged or cut short: open it in Praat"
_EXPONENT = re.compile(r"^(\s*(?:xmin|xmax|number) ?= ?|)(\d[\d.]*e[-+]?\d+)\s*$", re.MULTILINE)


def textgrid_tiers(content: str, seconds: float | None = None) -> list[Tier]:
    """Parse the interval tiers of a long or short TextGrid, whose recording lasts `seconds`."""
    from praatio.utilities.errors import PraatioException
    from praatio.utilities.textgrid_io import parseTextgridStr

    # praatio cannot read exponents in times, expects a header of exactly three lines, and needs a final
    # newline.
    content = _EXPONENT.sub(lambda match: f"{match[1]}{float(match[2]):.9f}", content)
    content = re.sub(r'\A\s*(.*"ooTextFile.*)\s*(.*"TextGrid")\s*', r"\1\n\2\n\n", content)
    content = "".join(f"{line.rstrip()}\n" for line in content.split("\n"))
    try:
        grid = parseTextgridStr(content, includeEmptyIntervals=True)
        tiers = [
            Tier(tier["name"], [Interval(float(a), float(b), text) for a, b, text in tier["entries"]])
            for tier in grid["tiers"]
            if tier["class"] == "IntervalTier"
        ]
    except (PraatioException, ValueError, IndexError) as error:
        raise UserError(_DAMAGED) from error
    # praatio stops at the first line that it cannot read, so the sizes that the file states are checked.
    stated = re.findall(r'"IntervalTier"\n(?:.*\n){3}\D*(\d+)\n', content)
    if list(map(int, stated)) != [len(tier.intervals) for tier in tiers]:
        raise UserError(_DAMAGED)
    # A part that Praat extracted with its times preserved starts later than its sound file does.
    is_part = seconds and abs(grid["xmax"] - grid["xmin"] - seconds) < 0.05
    return _shifted(tiers, -grid["xmin"]) if is_part else tiers


def _shifted(tiers: list[Tier], shift: float) -> list[Tier]:
    return [
        tier._replace(intervals=[Interval(a + shift, b + shift, text) for a, b, text in tier.intervals])
        for tier in tiers
    ]


def elan_tiers(path: Path, recording: str = "") -> tuple[list[Tier], list[str]]:
    """Return an ELAN file's tiers, with times in the file `recording`, and its linked recordings' names."""
    from pympi.Elan import Eaf

    try:
        document = Eaf(path, suppress_version_warning=True)
        tiers = [_tier(document, name) for name in document.tiers]
        # Recordings that were synchronised each start at their own TIME_ORIGIN.
        media = sorted(
            document.media_descriptors,
            key=lambda m: (
                _file_name(m) != recording,
                stem(_file_name(m)) != stem(recording),
                "audio" not in m.get("MIME_TYPE", ""),
            ),
        )
        shift = int(media[0].get("TIME_ORIGIN", 0)) / 1000 if media else 0
    except Exception as error:  # pympi raises a bare Exception for a file that is not XML.
        raise UserError("its ELAN file is damaged: open it in ELAN") from error
    return _shifted(tiers, shift), list(map(_file_name, media))


def _file_name(medium: dict[str, str]) -> str:
    return re.split(r"[/\\]", unquote(medium.get("MEDIA_URL", "")))[-1]


def _tier(document: Any, name: str) -> Tier:
    """Return the named tier. Its speaker is its own participant, or else its nearest ancestor's."""
    aligned, referring, attributes, _ = document.tiers[name]
    lineage = [attributes]
    while (parent := lineage[-1].get("PARENT_REF")) and len(lineage) <= len(document.tiers):
        lineage.append(document.tiers[parent][2])
    return Tier(
        name,
        [*_aligned(document, aligned), *_referring(document, referring)],
        next(filter(None, (tier.get("PARTICIPANT", "").strip() for tier in lineage)), None),
        attributes.get("LINGUISTIC_TYPE_REF", ""),
        lineage[-1]["TIER_ID"] if len(lineage) > 1 else "",
    )


def _aligned(document: Any, annotations: dict[str, Any]) -> Iterator[Interval]:
    """Yield the time-aligned annotations, joining those whose shared boundary has no time."""
    starting = {first: (last, text) for first, last, text, _ in annotations.values()}
    for first, last, text, _ in annotations.values():
        if (start := document.timeslots[first]) is not None:
            texts, slot = [text], last
            while document.timeslots[slot] is None:
                slot, following = starting.pop(slot)
                texts.append(following)
            yield Interval(start / 1000, document.timeslots[slot] / 1000, " ".join(texts))


def _referring(document: Any, annotations: dict[str, Any]) -> Iterator[Interval]:
    """Return the annotations that take their times from another tier, joining those with one parent."""
    texts = defaultdict[tuple[int, int], list[str]](list)
    for parent, text, _, _ in annotations.values():
        key = parent
        for _ in document.tiers:
            aligned, referring, _, _ = document.tiers[document.annotations[key]]
            if key in aligned:
                break
            key = referring[key][0]
        start, end = (document.timeslots[slot] for slot in aligned[key][:2])
        if start is not None and end is not None:
            texts[start, end].append(text)
    return (Interval(start / 1000, end / 1000, " ".join(words)) for (start, end), words in texts.items())
