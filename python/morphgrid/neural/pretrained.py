"""Pretrained models, by Hugging Face name or folder. Only safetensors weights and JSON settings are read."""

import hashlib
import json
import math
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from morphgrid.errors import UserError
from morphgrid.files import read_json, write_json

SAMPLE_RATE = 16000
HOP = 320
"""The frame step in samples."""
_EXTRACTOR, _PROCESSOR = "preprocessor_config.json", "processor_config.json"
_WEIGHTS, _INDEX = "model.safetensors", "model.safetensors.index.json"
_WANTED = ["*.json", "merges.txt", _WEIGHTS, "model-*-of-*.safetensors"]
_ORIGIN = "origin.json"
_TYPES = (
    "whisper",
    "wav2vec2",
    "wav2vec2-conformer",
    "hubert",
    "wavlm",
    "data2vec-audio",
    "unispeech",
    "unispeech-sat",
)
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?(@[\w./-]+)?", re.ASCII)


@dataclass(frozen=True)
class Pretrained:
    name: str
    folder: Path
    revision: str | None
    """The commit on the hub. A user's folder has none."""
    sha256: str
    """The checksum of the weights, as `cat model*.safetensors | sha256sum` prints it."""


def fetch(model: str, cache: Path | None = None, *, speech: bool = True) -> Pretrained:
    """Return the model at an absolute path, or `owner/name[@revision]`, which is downloaded if need be.

    A model that is in `cache` (by default Hugging Face's own) is used without asking the network.
    Without `speech`, it may be of any type, and needs no feature extractor.
    """
    from safetensors import SafetensorError, safe_open

    folder = at_hand(model, cache, speech=speech) or _download(model, cache)
    revision = None if Path(model).is_absolute() else folder.name
    if speech:
        model_type(folder)
    digest = hashlib.sha256()
    for path in weight_files(folder, model):
        try:
            with safe_open(path, "numpy"):
                pass
        except (SafetensorError, OSError) as error:
            raise UserError(f"{path} is damaged or incomplete ({error}). Fetch it again.") from error
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return Pretrained(model, folder.absolute(), revision, digest.hexdigest())


def at_hand(model: str, cache: Path | None = None, *, speech: bool = True) -> Path | None:
    """Return a model's folder, or None if it has yet to be downloaded."""
    if (folder := Path(model)).is_absolute():
        if not folder.is_dir():
            raise UserError(f"The model's folder {model} does not exist.")
        weight_files(folder)
        return folder
    if not _HUB_NAME.fullmatch(model):
        raise UserError(f"The model {model} is neither a folder nor a Hugging Face name such as owner/name.")
    with suppress(ImportError, OSError, ValueError, UserError):  # Perhaps a download was interrupted.
        weight_files(folder := _snapshot(model, cache, offline=True))
        if speech:
            extractor_config(folder)
        elif not has_tokenizer(folder):
            return None
        return folder
    return None


def copy_model(model: Pretrained, out: Path) -> None:
    """Copy a model's files into `out`, and record its origin. Files from the hub's cache are hard-linked."""
    for path in {path for pattern in _WANTED for path in model.folder.glob(pattern)}:
        with suppress(OSError):
            if model.revision and path.name != _ORIGIN:
                os.link(path.resolve(), out / path.name)
                continue
        shutil.copyfile(path, out / path.name)
    facts = {"name": model.name if model.revision else model.folder.name, "revision": model.revision}
    if model.revision or origin(out).get("sha256") != model.sha256:  # A copy of a copy keeps its origin.
        write_json(out / _ORIGIN, facts | {"sha256": model.sha256})


def origin(copy: Path) -> dict[str, Any]:
    """Return the `name`, `revision` and `sha256` of a model that `copy_model` copied, or else nothing."""
    return read_json(copy / _ORIGIN) if (copy / _ORIGIN).is_file() else {}


def find_copy(sha256: str, copies: Iterable[Path]) -> Path:
    """Return the copy of the model with this checksum."""
    for copy in copies:
        if origin(copy).get("sha256") == sha256:
            return copy
    raise UserError("The encoder that this network was trained on is no longer in its experiment's folder.")


def model_type(folder: Path) -> str:
    """Return the type of a model, and refuse one that is neither Whisper nor of the wav2vec 2.0 family."""
    if (kind := read_config(folder).get("model_type")) not in _TYPES:
        raise UserError(f"{folder} holds a model of the type {kind}. These can be used: {', '.join(_TYPES)}.")
    return str(kind)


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


def extractor_config(folder: Path) -> dict[str, Any]:
    """Return the settings of a model's feature extractor. Transformers 5 saves them with its processor's."""
    whole = read_config(folder, _PROCESSOR) if (folder / _PROCESSOR).exists() else {}
    if not whole.get("feature_extractor") and not (folder / _EXTRACTOR).exists():
        raise UserError(f"{folder} has no {_EXTRACTOR}. Call `save_pretrained` on the model's processor too.")
    return whole.get("feature_extractor") or read_config(folder, _EXTRACTOR)


def has_tokenizer(folder: Path) -> bool:
    """Return whether a model's folder holds the vocabulary of a tokenizer."""
    layouts = ["tokenizer.json"], ["vocab.json", "merges.txt"]
    return any(all((folder / name).is_file() for name in names) for names in layouts)


def has_usual_frames(folder: Path) -> bool:
    """Return whether a model of the wav2vec 2.0 family outputs one frame per 20 ms at 16 kHz."""
    stride = math.prod(read_config(folder).get("conv_stride", ()))
    return stride == HOP and extractor_config(folder).get("sampling_rate", SAMPLE_RATE) == SAMPLE_RATE


def weight_files(folder: Path, name: object = None) -> list[Path]:
    """Return a model's safetensors files, and refuse a model whose loading would read any other weights."""
    elsewhere = "transformers_weights" in read_config(folder) or (folder / "adapter_config.json").exists()
    names = [_WEIGHTS]
    if not (folder / _WEIGHTS).exists() and (folder / _INDEX).exists():
        names = sorted(set(read_config(folder, _INDEX).get("weight_map", {}).values())) or names
    paths = [folder / file for file in names]
    if elsewhere or not all(
        path.match("model*.safetensors") and path.parent == folder and path.is_file() for path in paths
    ):
        raise UserError(
            f"The model {name or folder} does not have its weights in {_WEIGHTS}. Other formats are pickles, "
            "which can run code, so they are not read. If you trust the model, load it with transformers, "
            "call `save_pretrained` on it and on its processor or tokenizer, and give that folder."
        )
    return paths


def _snapshot(model: str, cache: Path | None, *, offline: bool) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    name, _, revision = model.partition("@")
    with disable_progress_bars():
        found = snapshot_download(
            name,
            revision=revision or None,
            cache_dir=cache,
            allow_patterns=_WANTED,
            ignore_patterns=["*/*"],
            local_files_only=offline,
        )
    return Path(found)


def _download(model: str, cache: Path | None) -> Path:
    from huggingface_hub import errors

    try:
        return _snapshot(model, cache, offline=False)
    except Exception as error:  # The hub's client lets the errors of its HTTP library through.
        causes = (error, error.__cause__)
        statuses = [c.response.status_code for c in causes if isinstance(c, errors.HfHubHTTPError)]
        if isinstance(error, errors.HFValidationError) or {401, 403, 404} & set(statuses):
            raise UserError(
                f"The model {model} is not a folder, and Hugging Face does not offer it. Check the name. "
                "For a private or gated model, set HF_TOKEN."
            ) from error
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise UserError(
            f"The model {model} could not be downloaded ({cause}). Check the network, or download it "
            "on another machine and give its folder."
        ) from error
