import pytest
import soundfile

from .talk import PCM


@pytest.fixture
def root(tmp_path):
    (tmp_path / "c").mkdir()
    soundfile.write(tmp_path / "c/talk.wav", PCM, 8000)
    return tmp_path / "c"
