import os

import av
import numpy as np
import pytest
import soundfile

from morphgrid.corpora.records import Recording
from morphgrid.corpora.speech import audio
from morphgrid.errors import UserError

CODECS = {"mp3": "libmp3lame", "m4a": "aac", "opus": "libopus", "webm": "libopus"}


def tone(rate, seconds=3):
    return (0.4 * np.sin(2 * np.pi * 440 * np.arange(seconds * rate) / rate)).astype(np.float32)


def write(path, seconds=3):
    if path.suffix[1:] not in CODECS:
        soundfile.write(path, tone(48000, seconds), 48000, format="NIST" if path.suffix == ".sph" else None)
        return path
    with av.open(path, "w") as container:
        stream = container.add_stream(CODECS[path.suffix[1:]], 48000, layout="mono")
        frame = av.AudioFrame.from_ndarray(tone(48000, seconds)[None], format="flt", layout="mono")
        frame.rate, frame.pts = 48000, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def assert_is_the_tone(samples):
    assert (samples.dtype, samples.ndim) == (np.float32, 1)
    assert len(samples) == pytest.approx(48000, abs=800)
    assert np.abs(np.fft.rfft(samples[16000:32000])).argmax() == 440
    assert samples.std() == pytest.approx(0.4 / 2**0.5, rel=0.08)


@pytest.mark.parametrize("extension", ["wav", "flac", "ogg", "aiff", "sph", *CODECS])
def test_common_formats_are_read_whole_and_refused_when_cut(tmp_path, extension):
    path = write(tmp_path / f"it's a: звук|.{extension}")
    assert_is_the_tone(audio.read(path, 16000))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(UserError, match=r"truncated|damaged"):
        audio.read(path, 16000)


@pytest.mark.parametrize("rate", [8000, 22050, 44100])
@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_24", "FLOAT", "ULAW"])
def test_rates_and_sample_widths_are_converted(tmp_path, rate, subtype):
    soundfile.write(tmp_path / "a.wav", tone(rate), rate, subtype)
    assert_is_the_tone(audio.read(tmp_path / "a.wav", 16000))


@pytest.mark.parametrize("gains", [(1, 1), (0, 1), (1, 0.001), (1, -1)])
def test_stereo_keeps_its_speech_at_full_level(tmp_path, gains):
    soundfile.write(tmp_path / "a.wav", np.outer(tone(16000), gains), 16000)
    assert_is_the_tone(audio.read(tmp_path / "a.wav", 16000))


@pytest.mark.parametrize(("gain", "bleed"), [(1, 0), (0.8, 0.05), (0.05, 0)])
def test_stereo_with_a_speaker_on_each_side_keeps_both(tmp_path, gain, bleed):
    first, second = np.outer(tone(16000), [1, bleed]), np.outer(tone(16000), [bleed * gain, gain])
    soundfile.write(tmp_path / "a.wav", np.concatenate([first, second]), 16000)
    early, late = np.split(audio.read(tmp_path / "a.wav", 16000), 2)
    assert late.std() / early.std() == pytest.approx(gain, rel=0.01)


def test_a_pipe_is_refused_as_one(tmp_path):
    os.mkfifo(tmp_path / "a.wav")
    with pytest.raises(UserError, match="is a pipe"):
        audio.read(tmp_path / "a.wav", 16000)


def test_a_wav_written_to_a_pipe_is_not_truncated(tmp_path):
    data = bytearray(write(tmp_path / "a.wav").read_bytes())
    data[4:8] = data[40:44] = b"\xff" * 4
    (tmp_path / "a.wav").write_bytes(data)
    assert_is_the_tone(audio.read(tmp_path / "a.wav", 16000))


@pytest.mark.parametrize("length", [2048, 5000, 70001])
def test_shorten_is_decoded_exactly_and_refused_when_cut(tmp_path, builders, length):
    pcm = np.random.default_rng(length).normal(0, 5000, length).astype(np.int16)
    path = tmp_path / "RU001_1.adc.shn"
    path.write_bytes(builders.shorten(pcm))
    assert np.array_equal(audio.read(path, 16000) * 32768, pcm)
    for share in (0.5, 0.77, 0.98):
        path.write_bytes(builders.shorten(pcm)[: int(len(builders.shorten(pcm)) * share)])
        with pytest.raises(UserError, match=r"truncated|damaged"):
            audio.read(path, 16000)


@pytest.mark.parametrize(
    ("samples", "cause"), [([], "empty"), ([0.0] * 8000, "silent"), ([np.nan] * 8000, "not numbers")]
)
def test_a_recording_without_speech_is_named(tmp_path, samples, cause):
    soundfile.write(tmp_path / "a.wav", np.array(samples), 16000, "FLOAT")
    with pytest.raises(UserError, match=rf"a\.wav .*{cause}"):
        audio.load(Recording(tmp_path / "a.wav"), 16000)


def test_a_playlist_cannot_open_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "other.wav")
    (tmp_path / "a.mp3").write_text("ffconcat version 1.0\nfile other.wav\n", encoding="utf-8")
    with pytest.raises(UserError, match="cannot be read"):
        audio.read(tmp_path / "a.mp3", 16000)


def test_a_whole_recording_may_be_longer_than_an_utterance(tmp_path):
    soundfile.write(tmp_path / "a.wav", tone(4000, 601), 4000)
    with pytest.raises(UserError, match="longer than 10 minutes"):
        audio.load(Recording(tmp_path / "a.wav"), 4000)
    assert len(audio.read(tmp_path / "a.wav", 8000)) == 601 * 8000


def test_an_overlong_recording_is_refused_by_its_header(tmp_path):
    soundfile.write(path := tmp_path / "a.flac", tone(4000, 1), 4000)
    data = bytearray(path.read_bytes())
    data[22:26] = (49 * 3600 * 4000).to_bytes(4)  # the stream's count of samples
    path.write_bytes(data)
    with pytest.raises(UserError, match="longer than 48 hours"):
        audio.read(path, 16000)
    with pytest.raises(UserError, match="longer than 12 hours"):
        audio.load(Recording(path, span=(0, 1)), 16000)
    with pytest.raises(UserError, match="is a folder"):
        audio.read(tmp_path, 16000)
