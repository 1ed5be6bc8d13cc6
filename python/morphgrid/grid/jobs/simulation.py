"""Stages 1 and 8 without audio: sentences of a text, heard as noisy letters."""

import random
from pathlib import Path
from typing import Any

from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_table, write_table
from morphgrid.grid.jobs.timing import record_time
from morphgrid.languages import load_language
from morphgrid.simulation.noise import Noise, noisy_letters
from morphgrid.simulation.recogniser import LetterRecogniser
from morphgrid.units.tokens import Tokens


def prepare(
    out: Path,
    language: str,
    source: Path,
    dev: int,
    test: int,
    shortest: int,
    longest: int,
    noise: float,
    damage: Noise,
    seed: int,
) -> None:
    tongue = load_language(language)
    lines = dict.fromkeys(map(tongue.plain, own_lines(source / "sentences.txt")))
    fitting = [words for words in map(str.split, lines) if shortest <= len(words) <= longest]
    if len(fitting) < dev + test:
        raise UserError(
            f"The source has only {len(fitting)} sentences of {shortest} to {longest} words. Ask for fewer."
        )
    drawn = random.Random(seed).sample(fitting, dev + test)
    for subset, sentences in (("dev", drawn[:dev]), ("test", drawn[dev:])):
        said = {f"{subset}-{number:05}": words for number, words in enumerate(sentences, 1)}
        write_table(out / subset / "text", said)
        heard = {
            name: [noisy_letters(words, noise, tongue.alphabet, seed, damage)] for name, words in said.items()
        }
        write_table(out / subset / "letters", heard)
    write_table(out / "train/text.spelled", {})


def decode(out: Path, inventory: Path, data: Path, subset: str, **settings: Any) -> None:
    letters = {name: heard for name, (heard,) in read_table(data / subset / "letters").items()}
    tokens = Tokens(inventory)
    LetterRecogniser(tokens.spellings, prefixes=tokens.prefixes, **settings).lattices(letters).save(
        out / "lattices"
    )
    record_time(out)
