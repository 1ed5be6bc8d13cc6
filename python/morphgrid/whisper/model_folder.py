"""Checking a Whisper model's languages and limits without loading it."""

from collections.abc import Mapping
from pathlib import Path

from morphgrid.errors import UserError
from morphgrid.neural.pretrained import origin, read_config

WINDOW_SECONDS = 30
"""The length of Whisper's input window."""
_FRAMES = 1500
_MULTILINGUAL_TOKENS = 51865
"""The English-only models have one token fewer."""
_WHISPER_CODES = {"jv": "jw", "nb": "no", "fil": "tl"}


def require_audio(has_audio: bool) -> None:
    """Refuse a corpus without audio."""
    if not has_audio:
        raise UserError("Whisper needs audio, and this corpus has none. Leave out the entry that names it.")


def refuse_long(seconds: Mapping[str, float], subset: str) -> None:
    """Refuse a set with an utterance that is longer than a window."""
    if long := [name for name, length in seconds.items() if length > WINDOW_SECONDS]:
        longest = max(long, key=seconds.__getitem__)
        raise UserError(
            f"`attention` scores utterances of up to {WINDOW_SECONDS} s, and {subset} has {len(long)} over "
            f"that, such as {longest} ({seconds[longest]:g} s). Cut them into segments, or leave them out."
        )


def opening_tokens(folder: Path, language: str) -> list[int]:
    """Return the tokens that ask a model to transcribe a language. Refuse a model that cannot."""
    config = read_config(folder)
    if (kind := config.get("model_type")) != "whisper":
        raise UserError(f"{folder} holds a model of the type {kind}, and this needs a Whisper model.")
    if config.get("max_source_positions", _FRAMES) != _FRAMES:
        raise UserError(f"The Whisper model in {folder} does not take windows of {WINDOW_SECONDS} s.")
    tokens, code = special_tokens(folder), _WHISPER_CODES.get(language, language)
    start, end = tokens["startoftranscript"], tokens["notimestamps"]
    if config.get("vocab_size", _MULTILINGUAL_TOKENS) < _MULTILINGUAL_TOKENS:
        known, task = ["en"], []
    else:
        known = sorted(name for name, number in tokens.items() if start < number < tokens["translate"])
        task = [code, "transcribe"]
    if code not in known:
        raise UserError(
            f"The model {origin(folder).get('name', folder)} lacks the language '{language}'. Take another "
            f"model, or set `language` beside `model` to a close one of these: {', '.join(known)}."
        )
    return [start, *(tokens[name] for name in task), end]


def special_tokens(folder: Path) -> dict[str, int]:
    """Return the id of each special token, by its name without <| and |>."""
    added: dict[str, int] = {}
    if (folder / "tokenizer.json").exists():
        listed = read_config(folder, "tokenizer.json").get("added_tokens", [])
        added = {token["content"]: token["id"] for token in listed}
    elif all((folder / name).exists() for name in ("vocab.json", "merges.txt", "added_tokens.json")):
        added = read_config(folder, "vocab.json") | read_config(folder, "added_tokens.json")
    tokens = {name[2:-2]: number for name, number in added.items() if name.startswith("<|")}
    if not tokens.keys() >= {"endoftext", "startoftranscript", "translate", "notimestamps"}:
        raise UserError(f"{folder} lacks Whisper's tokenizer. Call `save_pretrained` on its processor too.")
    return tokens
