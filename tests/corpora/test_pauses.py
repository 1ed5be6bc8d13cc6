from itertools import pairwise

import numpy as np
import pytest

from morphgrid.corpora.speech.pauses import LONGEST_SECONDS, cut_at_pauses, speech_pieces


@pytest.mark.parametrize("seconds", [0.2, 25.5, 200])
def test_pieces_cover_the_recording_and_end_in_its_pauses(seconds):
    time = np.arange(int(seconds * 8000)) / 8000
    samples = (np.random.default_rng(0).normal(size=len(time)) * (time % 7 < 6.5)).astype(np.float32)
    pieces = cut_at_pauses(samples, 8000)
    assert (pieces[0][0], pieces[-1][1]) == (0, len(samples))
    assert all(end - first <= (LONGEST_SECONDS + 0.01) * 8000 for first, end in pieces)
    for (_, end), (first, _) in pairwise(pieces):
        assert end == first
        assert not samples[end - 800 : end + 800].any()


def syllables(seconds, level=0.1):
    time = np.arange(seconds * 8000) / 8000
    return level * np.sin(2000 * time) * (time % 0.4 < 0.25)


def hiss(seconds):
    return np.random.default_rng(0).normal(0, 0.001, seconds * 8000)


@pytest.mark.parametrize("samples", [np.zeros(8000), hiss(60), 0.2 + hiss(1), np.sin(np.arange(9000))])
def test_silence_and_steady_sounds_hold_no_speech(samples):
    assert speech_pieces(samples.astype(np.float32), 8000) == []


def test_long_silences_go_and_a_quiet_speaker_stays():
    said = np.concatenate([np.zeros(80000), syllables(4), np.zeros(80000), syllables(4, 0.005)])
    samples = np.concatenate([said + hiss(28), np.zeros(80000)]).astype(np.float32)
    seconds = np.array(speech_pieces(samples, 8000)) / 8000
    np.testing.assert_allclose(seconds, [[9.25, 14.6], [23.25, 28]], atol=0.1)


def test_an_ordinary_utterance_is_kept_whole():
    assert speech_pieces((syllables(5) + hiss(5)).astype(np.float32)[:-3], 8000) == [(0, 39997)]


@pytest.mark.parametrize("gain", [1, 0.1, 0.02])
def test_a_quiet_recording_is_cut_like_a_loud_one(gain):
    samples = np.rint(gain * 32768 * (syllables(5) + hiss(5))) / 32768
    assert speech_pieces(samples.astype(np.float32), 8000) == [(0, 40000)]
