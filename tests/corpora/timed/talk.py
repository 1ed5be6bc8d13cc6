"""A talk of six seconds between Anna and Boris, and helpers that write and read its transcripts."""

import numpy as np
from praatio import textgrid

from morphgrid.corpora.speech.inspection import inspect
from morphgrid.corpora.speech_formats.registry import read_speech

ANNA = [(0.5, 1.5, "мама видит реку"), (4.0, 5.5, 'папа сказал "да"')]
BORIS = [(2.0, 3.5, "кот спит")]
TALK = sorted([(*turn, "Anna") for turn in ANNA] + [(*turn, "Boris") for turn in BORIS])
PHONES = [(0.5 + n / 10, 0.5 + (n + 1) / 10, phone) for n, phone in enumerate(["m", "a", "m", "a1", "vj"])]
PCM = np.arange(6 * 8000).astype(np.int16)


def segments(root, format="timed", **settings):
    """What is read in the format that is detected: start, end, text and speaker."""
    assert inspect(root, ["cp1251"]).format == format
    found = read_speech(format, root, ["cp1251"], settings).utterances
    assert [u.fault for u in found if u.fault] == []
    assert len({u.id for u in found}) == len(found)
    return sorted((*(round(time, 4) for time in u.audio.span), u.text, u.speaker) for u in found)


def fault(root, format="timed"):
    (utterance,) = read_speech(format, root, (), {}).utterances
    return utterance.fault


def write_grid(path, tiers, form="long_textgrid"):
    grid = textgrid.Textgrid(0, 6)
    for name, entries in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, entries, 0, 6))
    grid.addTier(textgrid.PointTier("bell", [(1, "ding")], 0, 6))
    grid.save(str(path), form, includeBlankSpaces=True)
    return path
