"""The labels of a Hugging Face CTC model, read from its JSON files alone."""

from pathlib import Path

from morphgrid.ctc.label_files import labels_of_table, with_added
from morphgrid.ctc.labels import Columns
from morphgrid.errors import UserError
from morphgrid.languages.base import Language
from morphgrid.neural.pretrained import has_usual_frames, read_config


def model_columns(
    folder: Path,
    language: Language,
    names: list[str] | None = None,
    blank: str | int | None = None,
    boundary: str | None = None,
) -> Columns:
    """Return the columns of the model in a folder, and refuse one that cannot be run as a CTC model.

    The labels, the blank and the word boundary are the model's own, unless they are given.
    """
    config = read_config(folder)
    if not any(name.endswith("ForCTC") for name in config.get("architectures") or ["ForCTC"]):
        raise UserError(
            f"{folder} holds a {config['architectures'][0]}, which has no CTC layer. Give it as the "
            "`encoder`, and morphgrid trains one."
        )
    if config.get("add_adapter") or not has_usual_frames(folder):
        raise UserError(
            f"{folder}: only models that output one frame per 20 ms at 16 kHz, as wav2vec 2.0 "
            "does, can be run. Save this model's outputs as .npy files, and give those as `posteriors`."
        )
    if names is None:
        names = labels_of_table(read_config(folder, "vocab.json"), folder / "vocab.json")
    names = with_added(names, config.get("vocab_size", len(names)))
    if boundary is None and (folder / "tokenizer_config.json").exists():
        delimiter = read_config(folder, "tokenizer_config.json").get("word_delimiter_token")
        boundary = delimiter if delimiter in names else None
    return Columns.named(names, language, config.get("pad_token_id") if blank is None else blank, boundary)
