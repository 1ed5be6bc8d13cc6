"""Checking a recipe's data in one pass, with nothing trained and nothing kept."""

import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from morphgrid.corpora.datasets import DATASETS, find, unpack
from morphgrid.corpora.speech.survey import Survey, survey
from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_table, write_lines, write_table
from morphgrid.grid.jobs import tags, text
from morphgrid.grid.recipe.fields import Located
from morphgrid.grid.recipe.schema import Recipe
from morphgrid.languages import load_language
from morphgrid.lexicons.supplied import read_lexicon
from morphgrid.ngram.arpa import read_arpa
from morphgrid.units.morph_dictionary import read_morph_dictionary


class _NotFetchedError(Exception):
    pass


class Validation:
    """`facts` describe the data, and `problems` would stop a run."""

    def __init__(self, recipe: Recipe, data: Path, scratch: Path) -> None:
        self.facts: list[str] = []
        self.problems: list[str] = []
        self._recipe, self._data, self._scratch = recipe, data, scratch
        self._language = load_language(recipe.language)
        sets: dict[str, dict[str, list[str]]] = {}
        for fold in (recipe.speech.folds or [""]) if recipe.speech else ():
            sets = self._speech(fold)
        self._text(sets)
        self._other_files()

    @contextmanager
    def _checking(self, what: str) -> Iterator[None]:
        try:
            yield
        except _NotFetchedError as error:
            self.facts.append(
                f"{what} was not checked: {error} is not in {self._data} yet. A run downloads it."
            )
        except UserError as error:
            self.problems.append(f"{what}: {error}")

    def _root(self, located: Located) -> Path:
        if located.path:
            if not located.path.exists():
                raise UserError(f"{located.path} does not exist.")
            return located.path
        found, folder = find(str(located.dataset), self._data), self._scratch / "sets" / str(located.dataset)
        if found is None:
            if located.dataset in DATASETS and DATASETS[located.dataset].program:
                raise _NotFetchedError(located.dataset)
            raise UserError(f"{located.dataset} is not in {self._data}, and cannot be downloaded.")
        if not found.is_dir() and not folder.exists():
            unpack(found, folder)
        return found if found.is_dir() else folder

    def _speech(self, fold: str) -> dict[str, dict[str, list[str]]]:
        recipe, corpora = self._recipe, {}
        assert recipe.speech
        for name, corpus in recipe.speech.corpora.items():
            with self._checking(f"speech.corpora.{name}"):
                corpora[name] = corpus.settings(fold) | {"root": self._root(corpus)}
        if not corpora:
            return {}
        found = survey(
            corpora, self._language, recipe.features.sample_rate, recipe.speech.most_left_out, recipe.seed
        )
        self.problems += found.errors
        self.facts += [f"{fold and f'fold {fold}: '}{line}" for line in _described(found)]
        for name, described in found.sets.items():
            write_lines(self._scratch / "data" / name / "sentences", map(" ".join, described.sentences))
        return {name: described.transcripts for name, described in found.sets.items()}

    def _text(self, sets: Mapping[str, Mapping[str, Sequence[str]]]) -> None:
        recipe, data, sources = self._recipe, self._scratch / "data", {}
        for name, source in recipe.text.sources.items():
            with self._checking(f"text.sources.{name}"):
                folder, settings = (
                    self._scratch / "normalized" / name,
                    source.model_dump(exclude={"dataset", "path"}),
                )
                notes = text.normalize(folder, recipe.language, {"path": self._root(source)}, **settings)
                self.facts += [f"text {name}: {note}" for note in notes]
                sources[name] = folder
        for name, transcripts in {"train": {}, **sets}.items():
            write_table(data / name / ("text.spelled" if name == "train" else "text"), transcripts)
        for name, corpus in recipe.tagging.corpora.items():
            with self._checking(f"tagging.corpora.{name}"):
                settings = corpus.model_dump(mode="json", exclude={"dataset", "path"}) | {"words": None}
                location = {"path": self._root(corpus)}
                notes = tags.corpus(
                    self._scratch / "tagged", recipe.language, location, [data], seed=0, **settings
                )
                self.facts += [f"tagged corpus {name}: {note}" for note in notes]
        if not sources and not (recipe.text.transcripts and sets.get("train")):
            return
        with self._checking("text"):
            out, transcribed = self._scratch / "text", data if recipe.text.transcripts else None
            notes = text.select(out, recipe.language, sources, [data], transcribed, None, 0)
            self.facts += [f"LM text: {note}" for note in notes]
            for file, removed, _, whole in (
                line.split("\t") for line in list(own_lines(out / "leaks.tsv"))[1:]
            ):
                fate = ", so it is left out whole" if whole == "yes" else ""
                self.facts.append(f"LM text: {removed} sentences of {file} repeat dev or test{fate}")
            known = read_table(out / "words.txt")
            for name, transcripts in sets.items():
                if name != "train" and (words := list(chain(*transcripts.values()))):
                    rate = 100 * sum(word not in known for word in words) / len(words)
                    self.facts.append(f"{name}: OOV rate {rate:.1f} % of {len(words):,} words")

    def _other_files(self) -> None:
        recipe = self._recipe
        with self._checking("lexicon"):
            if recipe.lexicon.path:
                self.facts.append(
                    f"lexicon: {len(read_lexicon(recipe.lexicon.path, self._language)[0]):,} words"
                )
        for name, unit in recipe.all_units.items():
            with self._checking(f"units.{name}"):
                if unit.morphs:
                    read_morph_dictionary(unit.morphs, self._language)
                if unit.words and not unit.words.is_file():
                    raise UserError(f"{unit.words} does not exist.")
        for name, lm in recipe.all_lms.items():
            with self._checking(f"lms.{name}"):
                if lm.estimator == "srilm" and not shutil.which("ngram-count"):
                    raise UserError("SRILM's ngram-count is not on PATH.")
                if lm.arpa:
                    self.facts.append(f"{name}: {sum(read_arpa(lm.arpa).sizes):,} n-grams")
        if recipe.acoustic and recipe.acoustic.reuse and not (recipe.acoustic.reuse / "final.mdl").is_file():
            self.problems.append(f"acoustic.reuse: {recipe.acoustic.reuse} has no final.mdl.")


def _described(found: Survey) -> Iterator[str]:
    yield from found.notes
    for name, one in found.sets.items():
        rates = _counted(Counter({f"{rate} Hz": count for rate, count in one.sample_rates.items()}))
        sizes = (
            f"{len(one.transcripts):,} utterances, {one.hours:.2f} hours, {len(one.speakers)} named speakers"
        )
        yield f"{name}: {sizes}; {rates or 'no audio'}"
    for (a, b), overlap in found.overlaps.items():
        yield f"{a} and {b} share {overlap.speakers} speakers and {overlap.sentences} sentences"
    if characters := found.unexpected_characters:
        yield f"unexpected characters: {_counted(Counter({repr(c): n for c, n in characters.items()}))}"
    if found.unused:
        yield f"{len(found.unused):,} utterances are in no set"
    yield from (f"left out: {item.origin}: {item.id}: {item.cause}" for item in found.left_out)


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts.most_common())
