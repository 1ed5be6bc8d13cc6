import random
from itertools import chain

import pytest

from morphgrid.corpora.speech.datadir import Entry, shards


def speech(speakers, utterances, seed=0):
    rng = random.Random(seed)
    return [
        Entry(f"s{s:03}-{u:04}", f"s{s:03}", [], rng.uniform(2, 12), "")
        for s in range(speakers)
        for u in range(rng.randint(1, utterances))
    ]


@pytest.mark.parametrize("seed", range(10))
def test_shards_hold_every_utterance_once_and_cut_no_small_speaker(seed):
    entries = speech(60, 50, seed)
    parts = shards(random.Random(seed).sample(entries, len(entries)))
    assert len(parts) > 1
    assert list(chain(*parts)) == entries
    assert sum(len({entry.speaker for entry in part}) for part in parts) == 60


def test_one_long_speaker_is_cut_evenly():
    entries = [Entry(f"u{n:04}", "s", [], 10, "") for n in range(480)]
    assert list(map(len, shards(entries))) == [120] * 4
