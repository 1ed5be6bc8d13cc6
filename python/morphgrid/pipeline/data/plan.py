"""Planning stages 0 to 3."""

from morphgrid.engine.task import Source
from morphgrid.languages import LANGUAGES
from morphgrid.pipeline import folders
from morphgrid.pipeline.data import held_out, lexicon, simulation, speech, text
from morphgrid.pipeline.data.features import MakeFeatures
from morphgrid.pipeline.data.references import PrepareReferences
from morphgrid.pipeline.data.settings import TRANSCRIPTS, HeldOut, Located, Selection, TextSource
from morphgrid.pipeline.data.sources import DataSet, Fetch
from morphgrid.pipeline.planner import DATA, Planner, once

_ONLY_TRANSCRIPTS = Selection.model_construct(sources=[], transcripts=True)


class DataPlan(Planner):
    def files(self, located: Located) -> Source | folders.Download:
        """Return a corpus's path, or the task that fetches its data set."""
        if located.path:
            return Source(located.path)
        dataset = DataSet(str(located.dataset), self.data_folders)
        task = Fetch(dataset=dataset, places=list(map(str, self.data_folders)))
        return self.add(f"sources/{dataset.name}", task)

    def replacements(self) -> Source | None:
        return Source(self.study.replacements) if self.study.replacements else None

    @once
    def speech(self) -> folders.Speech:
        """Return the sets to train, tune and test on."""
        study = self.study
        if study.held_out:
            return self.add(DATA, self._held_out(study.held_out))
        if study.simulation:
            settings = study.simulation.model_dump(exclude={"source", "letter_cost", "exact"})
            source = self._normalized(study.simulation.source)
            settings["seed"] = study.seeds.split
            return self.add(DATA, simulation.Simulate(language=study.language, source=source, **settings))
        if given := study.references:
            references = PrepareReferences(
                language=study.language,
                files={subset: Source(given.sets[subset]) for subset in study.sets},
                column=given.column,
                speakers=Source(given.speakers) if given.speakers else None,
                replacements=self.replacements(),
            )
            return self.add(DATA, references)
        assert study.speech
        corpora = study.speech.corpora.items()
        task = speech.PrepareSpeech(
            language=study.language,
            corpora={
                name: corpus.settings(self.fold) | {"files": self.files(corpus)} for name, corpus in corpora
            },
            sample_rate=study.features.sample_rate,
            most_left_out=study.speech.most_left_out,
            seed=study.seeds.split,
            replacements=self.replacements(),
            trains=study.acoustic is not None,
        )
        return self.add(DATA, task)

    def _held_out(self, settings: HeldOut) -> held_out.HoldOut:
        study = self.study
        if settings.texts:
            texts = {
                subset: self._normalized(f"_{subset}", source) for subset, source in settings.texts.items()
            }
            return held_out.ReadHeldOut(language=study.language, texts=texts)
        sources = [self._normalized(name) for name in settings.sources or study.text.sources]
        return held_out.DrawHeldOut(
            language=study.language, sources=sources, sizes=settings.sizes, seed=study.seeds.split
        )

    def _normalized(self, name: str, source: TextSource | None = None) -> folders.Normalized:
        source = source or self.study.text.sources[name]
        task = text.Normalize(
            language=self.study.language,
            location=self.files(source),
            replacements=self.replacements(),
            **source.model_dump(exclude={"dataset", "path"}),
        )
        return self.add(f"normalized/{name}", task)

    @once
    def text(self, name: str) -> folders.Text:
        """Return a text by its name in the recipe."""
        selections = self.study.text.all_selections | self.study.text.samples
        selection = _ONLY_TRANSCRIPTS if name == TRANSCRIPTS else selections[name]
        sized_by = selections[selection.words] if isinstance(selection.words, str) else selection
        # A text without transcripts is shared by all folds, so every fold's dev and test are removed from it.
        owner = self if selection.transcripts or sized_by.transcripts else self.whole
        task = text.SelectText(
            language=self.study.language,
            sources={source: self._normalized(source) for source in selection.sources},
            held_out=[self.speech()] if owner.fold else [fold.speech() for fold in owner.folds],
            transcripts=self.speech() if selection.transcripts else None,
            size=self.text(selection.words) if isinstance(selection.words, str) else selection.words,
            seed=self.training_seed(selection.words is not None),
            keeps_works=self.study.draws_text,
        )
        return owner.add(f"text/{name}", task)

    @once
    def phones(self) -> folders.Phones:
        settings, language = self.study.lexicon, self.study.language
        supplied = Source(settings.path) if settings.path else None
        task = lexicon.ChoosePhones(language=language, kind=settings.kind, lexicon=supplied)
        if not supplied and language not in LANGUAGES:
            task.data, task.text = (self.speech(), None) if self.study.acoustic else (None, self.text("all"))
        return self.add("lexicon/phones", task)

    def training_lang(self) -> folders.Lang:
        return self.add("lexicon/train", lexicon.MakeTrainingLang(phones=self.phones(), data=self.speech()))

    def text_lexicon(self, name: str) -> folders.Lexicon:
        task = lexicon.PronounceText(phones=self.phones(), text=self.text(name))
        return self.add(f"lexicon/text/{name}", task)

    def word_forms(self) -> folders.WordForms:
        return self.add("dictionary/words", lexicon.ListWordForms(language=self.study.language))

    def word_form_lexicon(self) -> folders.Lexicon:
        task = lexicon.PronounceWordForms(phones=self.phones(), forms=self.word_forms())
        return self.add("dictionary/lexicon", task)

    @once
    def features(self, subset: str) -> MakeFeatures:
        task = MakeFeatures(data=self.speech(), subset=subset, **self.study.features.model_dump())
        return self.add(f"features/{subset}", task, cost=4 if subset == "train" else 1)
