"""The recipe keys that name a Whisper model."""

from collections.abc import Iterable

from pydantic import Field

from morphgrid.neural.pretrained import at_hand
from morphgrid.pipeline.acoustic.pretrained import ModelName
from morphgrid.settings.fields import Name, Section
from morphgrid.whisper.model_folder import opening_tokens, require_audio


class WhisperModel(Section):
    model: ModelName = Field(description="A Whisper model, as a Hugging Face name or a folder.")
    language: Name | None = Field(
        None, description="Whisper's code for the language, if it differs from the recipe's."
    )

    def check(self, language: str, has_audio: bool) -> Iterable[str]:
        """Check that the model can hear a corpus. Return facts to show, or raise `UserError`."""
        require_audio(has_audio)
        if not (folder := at_hand(self.model)):
            return [f"{self.model} was not checked: it is not on this machine yet. A run downloads it."]
        opening_tokens(folder, self.language or language)
        return [f"{self.model} has the language '{self.language or language}'"]
