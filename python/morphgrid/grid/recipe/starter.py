"""A first recipe for a folder of speech."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from morphgrid.corpora.speech_formats.detection import detect_format
from morphgrid.errors import UserError
from morphgrid.languages import LANGUAGES, load_language


def starter(corpus: Path, language: str, texts: Sequence[Path], beside: Path | None) -> str:
    """Paths are relative to the folder `beside`, or absolute without one."""
    load_language(language)
    for path in (corpus, *texts):
        if not path.exists():
            raise UserError(f"{path} does not exist.")
    if not corpus.is_dir() or (detected := detect_format(corpus)) is None:
        raise UserError(f"{corpus} is not a folder of speech in a known layout. See docs/corpus-formats.md.")

    def quoted(path: Path) -> str:
        return _quoted(os.path.relpath(path.resolve(), beside.resolve()) if beside else str(path.resolve()))

    lines = [
        "# Check the data with `morphgrid validate --recipe FILE`, then `morphgrid run --recipe FILE`.",
        f"extends: {'standard' if language in LANGUAGES else 'any_language'} # the models and units",
        f"language: {_quoted(language)}",
        "",
        "speech:",
        "  corpora:",
        "    mine:",
        f"      format: {detected[0]}",
        f"      path: {quoted(corpus)}",
        *(f"      {key}: {_quoted(value)}" for key, value in detected[1].items()),
        "      # The corpus's own split is used, or else a seeded one. To set yours:",
        "      # split: {dev: {speakers: [anna]}, test: {speakers: [boris, vera]}}",
        "",
        "# Language models learn from these and from the training transcripts. More text helps most.",
    ]
    sources = [f"    text{number}: {{path: {quoted(path)}}}" for number, path in enumerate(texts, 1)]
    lines += (
        ["text:", "  sources:", *sources]
        if texts
        else ["# text:", "#   sources:", "#     books: {path: books}"]
    )
    return "\n".join(lines) + "\n"


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
