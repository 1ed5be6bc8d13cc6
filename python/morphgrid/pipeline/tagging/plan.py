"""Planning taggers, tagged texts, and the tables about them."""

from morphgrid.pipeline import folders
from morphgrid.pipeline.data.plan import DataPlan
from morphgrid.pipeline.planner import once
from morphgrid.pipeline.tagging.analyses import CompareCorpora, EvaluateTagger
from morphgrid.pipeline.tagging.corpus import PrepareTagged
from morphgrid.pipeline.tagging.tags import TagText, TrainTagger


class TaggingPlan(DataPlan):
    @once
    def tagged_corpus(self, name: str) -> PrepareTagged:
        settings = self.study.tagging.corpora[name]
        task = PrepareTagged(
            language=self.study.language,
            location=self.files(settings),
            held_out=[fold.speech() for fold in self.whole.folds],
            size=self.tagged_corpus(settings.words) if isinstance(settings.words, str) else settings.words,
            seed=self.training_seed(settings.words is not None),
            **settings.model_dump(mode="json", exclude={"dataset", "path", "words"}),
        )
        return self.whole.add(f"tagged/{name}", task)

    def tagger(self) -> folders.Tagger | None:
        """Return the recipe's trained tagger, or None for the language's own."""
        settings = self.study.tagging.tagger
        if settings.kind == "builtin":
            return None
        corpora = list(map(self.tagged_corpus, settings.train))
        options = settings.model_dump(exclude={"train", "test"})
        return self.add("tagger", TrainTagger(language=self.study.language, corpora=corpora, **options))

    def tags(self, name: str) -> folders.Tags:
        """Return a tagged corpus's own tags, or the tagger's for a text."""
        if name in self.study.tagging.corpora:
            return self.tagged_corpus(name)
        task = TagText(language=self.study.language, tagger=self.tagger(), text=self.text(name))
        return self.add(f"tags/{name}", task)

    def analyses(self) -> dict[str, folders.Tables]:
        study, found = self.study, dict[str, folders.Tables]()
        for name, pair in study.tagging.comparisons.items():
            speech, text = self.tags(pair.speech), self.tags(pair.text)
            sides = f"S is {pair.speech} and T is {pair.text}."
            task = CompareCorpora(speech=speech, text=text, sides=sides, seed=study.seeds.bootstrap)
            found[name] = self.add(f"analysis/corpora/{name}", task)
        if (settings := study.tagging.tagger).test:
            train, test = (list(map(self.tagged_corpus, names)) for names in (settings.train, settings.test))
            evaluation = EvaluateTagger(language=study.language, tagger=self.tagger(), train=train, test=test)
            found["tagger"] = self.add("analysis/tagger", evaluation)
        return found
