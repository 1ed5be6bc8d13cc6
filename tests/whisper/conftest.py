import pytest
import torch

from morphgrid.corpora.speech import audio
from morphgrid.corpora.speech.prepared import durations
from morphgrid.files import read_table
from morphgrid.neural import compute
from morphgrid.neural.encoders import load_model
from morphgrid.neural.pretrained import fetch
from morphgrid.whisper.decoder import Decoder
from morphgrid.whisper.encoder import Encoder
from morphgrid.whisper.model_folder import opening_tokens


@pytest.fixture(scope="session")
def tiny():
    return fetch("openai/whisper-tiny").folder


@pytest.fixture(scope="module")
def exact(tiny):
    """Our encoder and decoder of Russian, and the model of transformers, all in 32 bits."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compute, "precision", lambda: torch.float32)
        theirs = load_model(tiny, "AutoModelForSpeechSeq2Seq")
        yield Encoder(tiny), Decoder(tiny, opening_tokens(tiny, "ru")), theirs


@pytest.fixture(scope="session")
def sentences(small):
    """The recording and the words of the four shortest utterances of a dev set."""
    data = small.exp / "data/dev"
    seconds, texts = durations(data), read_table(data / "text")
    names = sorted(seconds, key=seconds.get)[:4]
    return [(audio.read(data / f"wav/{name}.wav", 16000), texts[name]) for name in names]
