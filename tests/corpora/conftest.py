from itertools import count

import numpy as np
import pytest
import soundfile

from morphgrid.engine.task import Source
from morphgrid.files import own_lines, read_table
from morphgrid.pipeline.data.speech import PrepareSpeech
from morphgrid.pipeline.data.speech_settings import Corpus

_NOUNS = ["дом", "хлеб", "город", "берег", "поезд", "ветер", "камень", "голос", "вечер", "остров"]


@pytest.fixture
def tone(tmp_path):
    path = tmp_path / "tone.wav"
    soundfile.write(path, 0.3 * np.sin(np.arange(4000) / 5), 16000)
    return path


@pytest.fixture
def spoken(tone):
    """Three utterances each by speakers whom GlobalPhone puts in train, dev and test."""
    speakers = ["001", "005", "002"] * 3
    return [(f"u{n}", speaker, tone, f"это наш {_NOUNS[n]}") for n, speaker in enumerate(speakers)]


class Prepared:
    def __init__(self, out, notes):
        self.out, self.notes = out, "\n".join(notes)
        self.sets = sorted(path.name for path in out.iterdir() if path.is_dir())

    def table(self, name, *sets):
        """A Kaldi table of these sets, or of all."""
        tables = [read_table(self.out / subset / name) for subset in sets or self.sets]
        return {key: " ".join(fields) for table in tables for key, fields in table.items()}

    def listed(self, name):
        return [line.split("\t") for line in own_lines(self.out / f"{name}.tsv")][1:]

    @property
    def causes(self):
        return {key: cause for key, _, cause in self.listed("left_out")}


@pytest.fixture
def prepared(tmp_path):
    """Stage 1 on corpora given as a recipe gives them. It must leave their files as they are."""
    runs = count()

    def run(*corpora, most_left_out=0.0, seed=0, language="ru"):
        def state():
            return [
                (p, p.lstat().st_mtime_ns) for corpus in corpora for p in sorted(corpus["path"].rglob("*"))
            ]

        before, out = state(), tmp_path / f"out{next(runs)}"
        settings = {
            f"c{n}": Corpus(**corpus).model_dump(mode="json") | {"files": Source(corpus["path"])}
            for n, corpus in enumerate(corpora)
        }
        task = PrepareSpeech(
            language=language, corpora=settings, sample_rate=16000, most_left_out=most_left_out, seed=seed
        )
        result = Prepared(out, task.make(out))
        assert state() == before
        return result

    return run
