"""Checking that Whisper can run on a corpus, and encoding each set once for all tasks that need it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from morphgrid.corpora.speech.prepared import durations
from morphgrid.engine.task import MANY, Output, Resources, Task
from morphgrid.files import read_json, write_json
from morphgrid.pipeline import folders
from morphgrid.pipeline.data.listening import Listen
from morphgrid.whisper.model_folder import opening_tokens, refuse_long, require_audio
from morphgrid.whisper.windows import Window, write_windows

if TYPE_CHECKING:
    from morphgrid.whisper.decoder import Decoder


class CheckWhisper(Task):
    """Check the language and the audio. With `one_window`, each utterance must fit in a single window."""

    stage, checks_input = 3, True
    opening = Output("opening.json")
    """The tokens that ask the model to transcribe the language."""

    model: folders.Pretrained
    language: str
    data: folders.Speech
    sets: Sequence[str]
    one_window: bool

    def run(self) -> None:
        write_json(self.opening, opening_tokens(self.model.path, self.language))
        for subset in self.sets:
            require_audio((self.data.path / subset / "wav.scp").exists())
            if self.one_window:
                refuse_long(durations(self.data.path / subset), subset)


class EncodeWindows(Listen):
    """Run Whisper's encoder on a set, and store its outputs for `Windows` to read."""

    stage, cost, extra, resources = 8, 30, "neural", Resources(MANY, 3000, gpu=True)

    model: folders.Pretrained

    def run(self) -> None:
        from morphgrid.whisper.encoder import encode_set

        data = self.data.path / self.subset

        def encoded() -> Iterator[tuple[str, list[Window]]]:
            total = len(durations(data))
            for done, utterance in enumerate(encode_set(self.model.path, data, self.allowed_cores), 1):
                yield utterance
                self.show_progress(done, total)

        write_windows(self.path, encoded())
        self.record_time()


class UsesDecoder(Task):
    cost, extra = 30, "neural"

    model: folders.Pretrained
    checked: CheckWhisper
    encoded: EncodeWindows

    def decoder(self) -> "Decoder":
        """Load the model's decoder."""
        from morphgrid.whisper.decoder import Decoder

        return Decoder(self.model.path, read_json(self.checked.opening))
