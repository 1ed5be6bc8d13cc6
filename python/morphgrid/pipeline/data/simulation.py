"""Stage 1 of a simulation: sentences of a text become dev and test, with noisy letters as their audio."""

import random

from morphgrid.engine.task import Task
from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_json, write_table
from morphgrid.languages import load_language
from morphgrid.pipeline import folders
from morphgrid.simulation.noise import Noise, noisy_letters

MOST_SENTENCES = 10_000_000
"""The most sentences in a simulation's source, which is held in memory."""


class Simulate(Task, folders.Speech):
    stage = 1

    language: str
    source: folders.Normalized
    dev: int
    test: int
    shortest: int
    longest: int
    noise: float
    damage: Noise
    seed: int

    def run(self) -> None:
        language, shortest, longest = load_language(self.language), self.shortest, self.longest
        if sum(count for _, count in read_json(self.source.documents)) > MOST_SENTENCES:
            raise UserError(
                f"A simulation's source may have at most {MOST_SENTENCES:,} sentences. "
                "Make a part of it a source of its own, and name that as `simulation.source`."
            )
        lines = dict.fromkeys(map(language.plain, own_lines(self.source.sentences)))
        fitting = [line for line in lines if shortest <= len(line.split()) <= longest]
        if (count := len(fitting)) < self.dev + self.test:
            raise UserError(
                f"The source has only {count} sentences of {shortest} to {longest} words. Ask for fewer."
            )
        drawn = list(map(str.split, random.Random(self.seed).sample(fitting, self.dev + self.test)))
        for subset, sentences in (("dev", drawn[: self.dev]), ("test", drawn[self.dev :])):
            texts = {f"{subset}-{number:05}": words for number, words in enumerate(sentences, 1)}
            write_table(self.path / subset / "text", texts)
            letters = {
                name: [noisy_letters(words, self.noise, language.alphabet, self.seed, self.damage)]
                for name, words in texts.items()
            }
            write_table(self.path / subset / "letters", letters)
        write_table(self.path / "train/text.spelled", {})
