"""A network's input: an encoder's layers, filterbanks, or the features of a corpus without audio."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from morphgrid.errors import UserError
from morphgrid.files import read_json, write_json
from morphgrid.neural.pretrained import has_usual_frames, model_type, origin, read_config

_FILE = "input.json"
_USUAL_DEPTHS = (4 / 6, 5 / 6, 1)


class Input(NamedTuple):
    needs_audio: bool
    encoder: str | None = None
    """The SHA-256 of the encoder's weights."""
    layers: Sequence[int] = ()

    @classmethod
    def choose(cls, encoder: Path | None, layers: Sequence[int], has_audio: bool) -> "Input":
        """Return the input for a corpus. `encoder` is the folder of the encoder, if the recipe names one."""
        if not encoder:
            return cls(has_audio)
        if not has_audio:
            raise UserError("An `encoder` needs audio, and this corpus has only features. Leave it out.")
        return cls(True, origin(encoder)["sha256"], cls.layers_of(encoder, layers))

    @staticmethod
    def layers_of(encoder: Path, wanted: Sequence[int]) -> list[int]:
        """Return the `wanted` layers of an encoder, or else the default ones. Refuse any that it lacks."""
        config = read_config(encoder)
        if model_type(encoder) == "whisper":
            depth = config["encoder_layers"]
        elif has_usual_frames(encoder):
            depth = config["num_hidden_layers"]
        else:
            raise UserError(f"The encoder in {encoder} does not output one frame per 20 ms at 16 kHz.")
        if max(wanted, default=0) > depth:
            raise UserError(f"`layers` names layer {max(wanted)}, and the encoder has only {depth}.")
        return sorted(set(wanted) or {max(1, round(share * depth - 0.2)) for share in _USUAL_DEPTHS})

    def save(self, folder: Path) -> None:
        write_json(folder / _FILE, self._asdict())

    @classmethod
    def load(cls, folder: Path) -> "Input":
        return cls(**read_json(folder / _FILE))
