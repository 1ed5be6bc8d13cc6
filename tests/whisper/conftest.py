import pytest
import torch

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
