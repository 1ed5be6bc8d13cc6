"""Pretrained models, by Hugging Face name or folder. Only safetensors weights and JSON settings are read."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from morphgrid.errors import UserError

_WEIGHTS, _INDEX = "model.safetensors", "model.safetensors.index.json"
_WANTED = ["*.json", "merges.txt", _WEIGHTS, "model-*-of-*.safetensors"]
_HUB_NAME = re.compile(r"(?P<name>\w[\w.-]*(/\w[\w.-]*)?)(@(?P<revision>[\w./-]+))?", re.ASCII)


@dataclass(frozen=True)
class Pretrained:
    name: str
    folder: Path
    revision: str | None
    """The commit on the hub. A user's folder has none."""
    sha256: str
    """Of the weights: what `cat model*.safetensors | sha256sum` prints."""


def fetch(model: str, cache: Path | None = None) -> Pretrained:
    """Return a folder, or the local copy of `owner/name` or `owner/name@revision`, downloading it if need be.

    A model that is in `cache` (by default Hugging Face's own) is used without asking the network.
    """
    folder, revision = Path(model), None
    if not folder.is_dir():
        folder = _snapshot(model, cache)
        revision = folder.name
    digest = hashlib.sha256()
    for path in weight_files(folder, model):
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return Pretrained(model, folder.absolute(), revision, digest.hexdigest())


def model_files(folder: Path) -> list[Path]:
    """Return the files that make up a model, which a copy of it needs."""
    return sorted({path for pattern in _WANTED for path in folder.glob(pattern)})


def read_config(folder: Path, name: str = "config.json") -> dict[str, Any]:
    """Return one of a model's JSON files."""
    try:
        content = json.loads((folder / name).read_bytes())
    except FileNotFoundError as error:
        raise UserError(f"{folder} has no {name}. Give a folder that `save_pretrained` wrote.") from error
    except (OSError, ValueError) as error:
        raise UserError(f"{folder / name} cannot be read as JSON ({error}).") from error
    if not isinstance(content, dict):
        raise UserError(f"{folder / name} does not hold a model's settings.")
    return content


def weight_files(folder: Path, name: object = None) -> list[Path]:
    """Return a model's safetensors files, and refuse a model whose loading would read any other weights."""
    from safetensors import SafetensorError, safe_open

    elsewhere = "transformers_weights" in read_config(folder) or (folder / "adapter_config.json").exists()
    names = [_WEIGHTS]
    if not (folder / _WEIGHTS).exists() and (folder / _INDEX).exists():
        names = sorted(set(read_config(folder, _INDEX).get("weight_map", {}).values())) or names
    paths = [folder / file for file in names]
    if elsewhere or not all(path.suffix == ".safetensors" and path.is_file() for path in paths):
        raise UserError(
            f"The model {name or folder} does not have its weights in {_WEIGHTS}. Other formats are pickles, "
            "which can run code, so they are not read. If you trust the model, load it with transformers, "
            "call `save_pretrained` on it and on its processor, and give that folder."
        )
    for path in paths:
        try:
            with safe_open(path, "numpy"):
                pass
        except (SafetensorError, OSError) as error:
            raise UserError(f"{path} is damaged or incomplete ({error}). Fetch it again.") from error
    return paths


def _snapshot(model: str, cache: Path | None) -> Path:
    if not (parts := _HUB_NAME.fullmatch(model)):
        raise UserError(f"The model {model} is neither a folder nor a Hugging Face name such as owner/name.")
    from huggingface_hub import errors, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    def download(offline: bool) -> Path:
        with disable_progress_bars():
            found = snapshot_download(
                parts["name"],
                revision=parts["revision"],
                cache_dir=cache,
                allow_patterns=_WANTED,
                ignore_patterns=["*/*"],
                local_files_only=offline,
            )
        return Path(found)

    try:
        weight_files(folder := download(offline=True))
        read_config(folder, "preprocessor_config.json")
    except (OSError, ValueError, UserError):
        pass
    else:
        return folder
    try:
        return download(offline=False)
    except Exception as error:  # The hub's client lets the errors of its HTTP library through.
        causes = (error, error.__cause__)
        answers = [c.response.status_code for c in causes if isinstance(c, errors.HfHubHTTPError)]
        if isinstance(error, errors.HFValidationError) or {401, 403, 404} & set(answers):
            raise UserError(
                f"The model {model} is not a folder, and Hugging Face does not offer it. Check the name. "
                "For a private or gated model, set HF_TOKEN."
            ) from error
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise UserError(
            f"The model {model} could not be downloaded ({cause}). Check the network, or download it "
            "on another machine and give its folder."
        ) from error
