"""Checking a recipe's data in one pass, with nothing trained and nothing kept."""

import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from morphgrid.acoustics.reuse import mismatches
from morphgrid.corpora import (
    archives,
    datasets,
    formats,
    held_out,
    normalizing,
    outside,
    references,
    selection,
)
from morphgrid.corpora.scored_texts import ScoreKeys
from morphgrid.corpora.speech.causes import by_cause
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.corpora.speech.samples import sample
from morphgrid.corpora.speech.survey import Survey, survey
from morphgrid.corpora.text_formats.noise import Noise
from morphgrid.errors import UserError
from morphgrid.languages import load_language
from morphgrid.lexicons.phones import phone_groups
from morphgrid.lexicons.supplied import read_lexicon
from morphgrid.ngram.arpa import read_arpa
from morphgrid.pipeline import folders
from morphgrid.pipeline.data.plan import DataPlan
from morphgrid.pipeline.data.settings import Located, TextSource
from morphgrid.pipeline.outside.settings import GivenLists
from morphgrid.pipeline.results.plan import Plan
from morphgrid.pipeline.study import Study


class _NotFetchedError(Exception):
    pass


class Validation:
    """Checks everything that a study reads. `facts` describe the data, and `problems` would stop a run.

    `scratch` is a folder for unpacking archives.
    """

    def __init__(self, study: Study, data: Path, scratch: Path) -> None:
        self.facts: list[str] = []
        self.problems: list[str] = []
        self._study, self._data, self._scratch = study, data, scratch
        self.listed: list[str] = []
        """For each utterance that is not used, its id, origin, fate and cause, with tabs between them."""
        self._language = load_language(study.language)
        with self._checking("replacements"):
            self._language = load_language(study.language, study.replacements)
        self._has_audio = False
        self._speech: dict[str, Transcripts] = {}
        self._training_text: dict[str, list[str]] = {}
        self._seconds: dict[str, dict[str, float]] = {subset: {} for subset in study.sets}
        for fold in (study.speech.folds or [""]) if study.speech else []:
            self._survey(fold)
        self._references()
        self._supplied = self._lexicon()
        self._text()
        self._tagged_corpora()
        self._other_files()
        self._outside()
        self._rescoring()
        self._reused_model()
        self.problems = list(dict.fromkeys(self.problems))

    @contextmanager
    def _checking(self, what: str) -> Iterator[None]:
        """Record a user's error in the block as a problem with `what`, and carry on after the block."""
        try:
            yield
        except _NotFetchedError as name:
            self.facts.append(
                f"{what} was not checked: {name} is not in {self._data} yet. A run downloads it."
            )
        except UserError as error:
            self.problems += (f"{what}: {line}" for line in str(error).splitlines())

    def _root(self, located: Located) -> Path:
        if located.path:
            return _existing(located.path)
        found = datasets.find(str(located.dataset), self._data)
        folder = self._scratch / "sets" / str(located.dataset)
        if found is None:
            if located.dataset in datasets.DATASETS and datasets.DATASETS[located.dataset].program:
                raise _NotFetchedError(located.dataset)
            raise UserError(f"{located.dataset} is not in {self._data}, and cannot be downloaded.")
        if not found.is_dir() and not folder.exists():
            archives.unpack(found, folder)
        return found if found.is_dir() else folder

    def _survey(self, fold: str) -> None:
        speech, rate, corpora = self._study.speech, self._study.features.sample_rate, {}
        assert speech
        for name, corpus in speech.corpora.items():
            with self._checking(f"speech.corpora.{name}"):
                corpora[name] = corpus.settings(fold) | {"root": self._root(corpus)}
        if not corpora:
            return
        trains = self._study.acoustic is not None
        found = survey(
            corpora, self._language, rate, speech.most_left_out, self._study.seeds.split, trains=trains
        )
        self.problems += found.errors
        self.facts += [_in_fold(fold, line) for line in _described(found, rate)]
        for fate, items in ("left out", found.left_out), ("not used", found.gathered.unused):
            self.listed += (_row(item.id, item.origin, _in_fold(fold, fate), item.cause) for item in items)
        if found.used:
            self._has_audio |= any(summary.sample_rates for summary in found.sets.values())
            self._speech[fold] = found.transcripts()
            self._acoustic_models(fold, found)
            for subset in self._seconds.keys() & found.sets.keys():
                self._seconds[subset] |= found.sets[subset].seconds
            trained_on = self._speech[fold].sets.get("train", {})
            training = (member for member in found.used if member.id in trained_on)
            self._training_text[fold] = [
                " ".join(words) for member in training for words in member.lm_stretches
            ]

    def _references(self) -> None:
        if not (given := self._study.references):
            return
        sets = {}
        for subset in self._study.sets:
            with self._checking(f"references.{subset}"):
                path = _existing(given.sets[subset])
                sets[subset] = references.read_set(path, given.column, given.speakers, self._language)
                self.facts.append(f"{subset}: {sets[subset].summary}")
        if sets:
            self._speech[""], self._training_text[""] = references.as_transcripts(sets), []

    def _acoustic_models(self, fold: str, found: Survey) -> None:
        if not (acoustic := self._study.acoustic):
            return
        seconds = {name: length for one in found.sets.values() for name, length in one.seconds.items()}
        for hours in dict.fromkeys(training.hours for training in acoustic.trainings.values()):
            if hours and (train := found.sets.get("train")) and train.seconds:
                with self._checking(_in_fold(fold, "acoustic.hours")):
                    size = len(sample(train.seconds, hours, self._study.seeds.of_replicate(1, fold)))
                    self.facts.append(_in_fold(fold, f"the sample of {hours:g} hours: {size:,} utterances"))
        for name in dict.fromkeys(training.model for training in acoustic.trainings.values()):
            for suffix, model in acoustic.models[name].variants("choose").items():
                with self._checking(f"acoustic.models.{name}{suffix}"):
                    facts = model.check(self._language, self._speech[fold], seconds)
                    self.facts += [_in_fold(fold, f"{name}{suffix}: {fact}") for fact in facts]

    def _text(self) -> None:
        with TemporaryDirectory() as scratch:
            self._text_in(Path(scratch))

    def _text_in(self, scratch: Path) -> None:
        text, sources = self._study.text, dict[str, selection.Sentences]()
        # Other recognisers can be compared, combined and rescored with no text at all.
        is_optional = not text.sources and not self._study.cells
        if is_optional and not any(isinstance(task, folders.Text) for task in Plan(self._study).tasks()):
            return
        for name, source in text.sources.items():
            with self._checking(f"text.sources.{name}"):
                sources[name] = self._normalized(name, source, scratch)
        self._held_out(sources, scratch)

        def select(
            names: Iterable[str], transcripts: bool, fold: str, words: int | None
        ) -> selection.Selected:
            chosen, seed = [sources[name] for name in names], self._study.seeds.training
            training = self._training_text.get(fold) if transcripts else None
            speech = [self._speech[fold]] if fold else list(self._speech.values())
            return selection.select_text(
                chosen, training, speech, self._language, scratch, words, seed, self._study.draws_text
            )

        lacking = ", ".join(sorted(text.sources.keys() - sources.keys()))
        caveat = f", without the text {lacking}" if lacking else ""
        # As in a run, the folds share one text unless it holds their training transcripts.
        for fold in self._speech if text.transcripts and self._speech else [""] if sources else []:
            with self._checking("text"):
                selected = select(sources, text.transcripts, fold, None)
                self.facts += [_in_fold(fold, f"LM text: {note}") for note in selected.notes()]
                known = set(selected.vocabulary)
                for name in [fold] if fold else self._speech:
                    self._oov(name, known & (self._supplied.keys() or known), caveat)
        samples = {f"text.selections.{name}": wanted for name, wanted in text.selections.items()}
        used = {self._study.units[cell.unit].text for cell in self._study.cells}
        for name in sorted(used & text.samples.keys(), key=lambda name: text.samples[name].words or 0):
            samples[f"text.words, of {name.rpartition('-')[0]}"] = text.samples[name]  # the largest
        for name, wanted in samples.items():
            if isinstance(wanted.words, int) and sources.keys() >= set(wanted.sources):
                fold = next(iter(self._speech), "") if wanted.transcripts else ""
                with self._checking(name):
                    select(wanted.sources, wanted.transcripts, fold, wanted.words)

    def _normalized(self, name: str, source: TextSource, scratch: Path) -> selection.Sentences:
        reader = normalizing.Normalizer(self._language)
        root, path = self._root(source), scratch / f"{name}.source"
        shards = reader.shards(root, source.format, source.files, source.exclude, source.channel)
        reader.write(map(reader.normalize, shards), root, path, Path(os.devnull))
        self.facts += [f"text {name.lstrip('_')}: {note}" for note in reader.notes()]
        return selection.Sentences(name, path, reader.documents)

    def _held_out(self, sources: Mapping[str, selection.Sentences], scratch: Path) -> None:
        """Find the dev and test sentences of a study of text alone."""
        if not (settings := self._study.held_out):
            return
        files, names = {}, settings.sources or list(self._study.text.sources)
        for subset, source in settings.texts.items():
            with self._checking(f"held_out.{subset}"):
                files[subset] = self._normalized(f"_{subset}", source, scratch).path
        with self._checking("held_out"):
            if settings.texts and files.keys() == settings.texts.keys():
                sets = held_out.read_sets(files, self._language)
            elif not settings.texts and sources.keys() >= set(names):
                paths = [sources[name].path for name in names]
                sets = held_out.draw_sets(paths, settings.sizes, self._language, self._study.seeds.split)
            else:
                return
            self.facts += held_out.describe_sets(sets)
            self._speech[""], self._training_text[""] = Transcripts(sets), []

    def _oov(self, fold: str, known: set[str], caveat: str) -> None:
        for subset, transcripts in self._speech[fold].held_out.items():
            if words := list(chain(*transcripts.values())):
                rate = 100 * sum(word not in known for word in words) / len(words)
                fact = f"{subset}: OOV rate {rate:.1f} % of {len(words):,} words{caveat}"
                self.facts.append(_in_fold(fold, fact))

    def _tagged_corpora(self) -> None:
        language, speech = self._language, list(self._speech.values())
        for name, corpus in self._study.tagging.corpora.items():
            with self._checking(f"tagging.corpora.{name}"):
                left_out, noise = Counter[str](), Noise(**corpus.noise.model_dump(mode="json"))
                files = corpus.format, self._root(corpus), corpus.files, corpus.exclude
                read = formats.read_tagged(
                    *files, language, channel=corpus.channel, noise=noise, left_out=left_out
                )
                kept = selection.select_tagged(list(read), speech, language, left_out)
                self.facts.append(f"tagged corpus {name}: {selection.describe_tagged(kept, left_out)}")

    def _lexicon(self) -> Mapping[str, Sequence[Sequence[str]]]:
        """Return the entries of a supplied lexicon, if any. No vocabulary can have a word outside it."""
        if not (path := self._study.lexicon.path):
            return {}
        with self._checking("lexicon"):
            known, others = read_lexicon(path, self._language)
            self.facts.append(f"lexicon: {len(known):,} words, and {len(others):,} other entries")
            for speech in self._speech.values():
                words = set(chain(*speech.sets.get("train", {}).values()))
                if missing := sorted(words - known.keys()):
                    lacks = f"it lacks {len(missing):,} of the {len(words):,} training words"
                    findings = self.problems if 2 * len(missing) > len(words) else self.facts
                    findings.append(f"lexicon: {lacks}, such as {', '.join(missing[:5])}")
            return {word: list(variants) for word, variants in known.items()}
        return {}

    def _other_files(self) -> None:
        for name, unit in self._study.units.items():
            with self._checking(f"units.{name}"):
                unit.check_files(self._language)
        for name, lm in self._study.lms.items():
            with self._checking(f"lms.{name}"):
                if lm.estimator == "srilm" and not shutil.which("ngram-count"):
                    raise UserError("SRILM's ngram-count is not on PATH.")
                if lm.arpa:
                    self.facts.append(f"{name}: {sum(read_arpa(lm.arpa).sizes):,} n-grams")

    def _outside(self) -> None:
        for name, system in self._study.outside.items():
            with self._checking(f"outside.{name}"):
                facts = system.check(self._study.language, self._may_have_audio)
                self.facts += (f"outside {name}: {fact}" for fact in facts)
            for subset, path in (system.files or {}).items():
                with self._checking(f"outside.{name}.{subset}"):
                    _existing(path)
                    for fold, speech in self._speech.items():
                        if speech.sets.get(subset):  # An empty set has been reported.
                            self._outside_file(name, path, fold, subset)

    def _outside_file(self, name: str, path: Path, fold: str, subset: str) -> None:
        system, speech = self._study.outside[name], self._speech[fold]
        if isinstance(system, GivenLists):
            keys = ScoreKeys(system.score, system.cost)
            _, notes = outside.read_outside_lists(path, keys, self._language, speech, subset, fold)
            self.facts += (_in_fold(fold, f"outside {name}, {subset}: {note}") for note in notes)
        else:
            outside.read_outside(path, self._study.outside_columns.get(name), self._language, speech, subset)

    def _rescoring(self) -> None:
        study = self._study
        for name in study.used_rescoring:
            with self._checking(f"rescoring.{name}"):
                facts = study.rescoring[name].check(study.language, self._may_have_audio)
                self.facts += (f"rescoring {name}: {fact}" for fact in facts)
            for subset, seconds in self._seconds.items():
                with self._checking(f"rescoring.{name}"):
                    study.rescoring[name].check_lengths(seconds, subset)

    @property
    def _may_have_audio(self) -> bool:
        """Whether there is audio. An unreadable corpus is assumed to have some, as it is already reported."""
        return self._has_audio or bool(self._study.speech and not self._speech)

    def _reused_model(self) -> None:
        study = self._study
        if not (model := study.acoustic and study.acoustic.reuse):
            return
        # Skip the phones if the lexicon is unreadable, which is already reported. Without readable speech,
        # the features and some of the letters are unknown.
        has_phones = self._supplied or not study.lexicon.path
        features = DataPlan(study).folds[0].features("dev").options() if self._has_audio else []
        for speech in self._speech.values() or [Transcripts({})]:
            training = speech.sets.get("train", {}).values()
            phones = phone_groups(study.lexicon.kind, self._language, self._supplied, training)
            found = mismatches(
                model, features if self._speech else None, phones if has_phones else None, speech
            )
            self.problems += (f"acoustic.reuse: {problem}" for problem in found)


def _existing(path: Path) -> Path:
    if not path.exists():
        raise UserError(f"{path} does not exist.")
    return path


def _in_fold(fold: str, line: str) -> str:
    return f"fold {fold}: {line}" if fold else line


def _row(*cells: str) -> str:
    """Join cells with tabs. A cell's white space becomes spaces, and bytes that are not UTF-8 are escaped."""
    return "\t".join(" ".join(cell.encode("utf-8", "backslashreplace").decode().split()) for cell in cells)


def _described(found: Survey, sample_rate: int) -> Iterator[str]:
    yield from found.gathered.notes
    for name, one in found.sets.items():
        rates = _counted(Counter({f"{rate} Hz": count for rate, count in one.sample_rates.items()}))
        sizes = f"{len(one.transcripts):,} utterances, {one.hours:.2f} hours"
        yield f"{name}: {sizes}, {len(one.speakers)} named speakers; {rates or 'no audio'}"
    if low := {rate for one in found.sets.values() for rate in one.sample_rates if rate < sample_rate}:
        yield (
            f"some audio is at {min(low)} Hz, so the upper bands of its features at {sample_rate} Hz are "
            f"empty. Consider `features: {{sample_rate: {min(low)}}}`"
        )
    for (a, b), overlap in found.overlaps.items():
        is_known = all(found.sets[name].speakers or not found.sets[name].transcripts for name in (a, b))
        speakers = overlap.speakers if is_known else "an unknown number of"
        cut = f", and have segments of the same {overlap.recordings} recordings" * bool(overlap.recordings)
        yield f"{a} and {b} share {speakers} speakers and {overlap.sentences} sentences{cut}"
    if characters := found.unexpected_characters:
        shown = Counter({repr(character): count for character, count in characters.items()})
        yield f"unexpected characters: {_counted(shown)}"
    for fate, items in ("not used", found.gathered.unused), ("left out", found.left_out):
        if items:
            yield f"{len(items):,} utterances are {fate}:"
            yield from (f"  {line}" for line in by_cause(items))


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts.most_common())
