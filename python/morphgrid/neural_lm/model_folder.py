"""What can be checked of a pretrained LM without loading it, and so without PyTorch."""

from pathlib import Path

from morphgrid.errors import UserError
from morphgrid.neural.pretrained import has_tokenizer, read_config


def check_folder(folder: Path, name: str) -> None:
    """Refuse a folder whose files show that it holds no causal LM with a tokenizer."""
    if read_config(folder).get("is_encoder_decoder"):
        raise UserError(f"{name} has an encoder and a decoder. Give a causal LM, such as GPT-2 or Llama.")
    if not has_tokenizer(folder):
        raise UserError(f"{name} has no tokenizer.json. Call `save_pretrained` on the model's tokenizer too.")
