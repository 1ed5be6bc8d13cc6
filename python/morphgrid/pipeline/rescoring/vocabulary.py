"""Rescoring that prefers real words and adds a word LM."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import TYPE_CHECKING

from pydantic import Field

from morphgrid.engine.task import Output, Task, values
from morphgrid.files import own_lines, read_json, write_json, write_lines
from morphgrid.languages import load_language
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.model import Model
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.settings import Decoding
from morphgrid.pipeline.decoding.weights import rounded
from morphgrid.pipeline.rescoring.lists import MakeLists
from morphgrid.pipeline.rescoring.settings import FindsWords, FromText
from morphgrid.rescoring import expand
from morphgrid.rescoring.lattice import Lattices
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.search import Hypothesis, nbest
from morphgrid.rescoring.vocabulary import Vocabulary, WordScorer
from morphgrid.rescoring.words import WordLattices
from morphgrid.units.tokens import Tokens

if TYPE_CHECKING:
    from morphgrid.pipeline.rescoring.plan import RescoringPlan

GUIDE = (0.5, 1.0)
"""The weights of the word LM and of non-words while the lists are drawn. Dev then tunes both."""


class RealWords(FromText, FindsWords):
    """A penalty for words that the vocabulary lacks, together with a word LM."""

    dictionary: bool = Field(
        True,
        description="Whether the forms in the language's morphological dictionary count as real words, "
        "besides those of the text. Only Russian has such a list.",
    )

    def lists(self, plan: "RescoringPlan", name: str, usual: MakeLists, decoding: Decoding) -> MakeLists:
        limits = decoding.model_dump(include={"lattice_beam", "histories"})
        return MakeWordLists(model=self._word_lm(plan, name), **values(usual), **limits)

    def costs(self, plan: "RescoringPlan", name: str, lists: folders.Lists, folder: str) -> folders.Costs:
        return plan.add(f"{folder}/scores/{name}", ScoreWords(lists=lists, model=self._word_lm(plan, name)))

    def _word_lm(self, plan: "RescoringPlan", name: str) -> "EstimateWordLm":
        has_forms = self.dictionary and load_language(plan.study.language).lists_word_forms
        forms = plan.word_forms() if has_forms else None
        text, smoothing = plan.text(self.text), self.smoothing or "kneser-ney"
        task = EstimateWordLm(text=text, dictionary=forms, order=self.order, smoothing=smoothing)
        return plan.add(f"rescoring/{name}", task)


class EstimateWordLm(Task):
    """Estimate an unpruned word LM, and list the words that count as real."""

    stage, cost = 6, 3
    model = Output("model")
    words = Output("words.txt")

    text: folders.Text
    dictionary: folders.WordForms | None
    order: int
    smoothing: str

    def run(self) -> None:
        self.text.refuse_large("an unpruned word LM")
        corpus = Corpus.load(self.text.corpus)
        estimate(count(corpus, self.order), self.smoothing).save(self.model)
        listed: Iterable[str] = own_lines(self.dictionary.words) if self.dictionary else ()
        write_lines(self.words, sorted({*corpus.vocabulary, *listed}))


class ScoreWords(Task, folders.Costs):
    """Write the word LM's cost and the non-word cost for lists that were not drawn from our lattices."""

    stage, cost = 9, 3

    lists: folders.Lists
    model: EstimateWordLm

    def run(self) -> None:
        vocabulary = Vocabulary(list(own_lines(self.model.words)))
        scorer = WordScorer(Model.load(self.model.model), vocabulary, [], GUIDE)
        word_lm, non_words = scorer.measures(
            [entry.words for entry in NBest.load(self.lists.nbest).hypotheses]
        )
        write_json(self.costs, {"word_lm": word_lm, "non_words": non_words})
        self.record_time(self.lists)


class MakeWordLists(MakeLists):
    """Draw N-best lists from word lattices, so that the word LM and the vocabulary guide the search."""

    cost = 8

    model: EstimateWordLm
    lattice_beam: float
    histories: int

    def run(self) -> None:
        vocabulary, weights = Vocabulary(list(own_lines(self.model.words))), read_json(self.best.weights)
        units, spellings = Lattices.load(self.best.rescored), Tokens(self.inventory.path).spellings
        words = WordLattices(units, spellings, vocabulary, weights["lm_weight"], self.lattice_beam)
        scorer = WordScorer(Model.load(self.model.model), vocabulary, words.words, GUIDE)
        # Two language models now share the weight that one had.
        weights["lm_weight"] = lm_weight = rounded(weights["lm_weight"] / (1 + GUIDE[0]))
        guided = expand.rescore(words.lattices, scorer, lm_weight, 1.5 * self.lattice_beam, self.histories)
        spellings = [word and f"{word} " for word in words.words]
        found = nbest(guided, spellings, self.size, lm_weight, weights["word_penalty"])

        entries = list(chain.from_iterable(found.values()))
        measures = scorer.measures([entry.words for entry in entries])
        unguided = (
            Hypothesis(
                entry.words,
                tuple(unit for word in entry.tokens for unit in words.units[word]),
                entry.acoustic,
                entry.graph - GUIDE[0] * cost - GUIDE[1] * letters,
            )
            for entry, cost, letters in zip(entries, *measures, strict=True)
        )
        by_utterance = {name: list(islice(unguided, len(listed))) for name, listed in found.items()}
        lists = NBest(by_utterance, (len(entry.words) for entry in entries))
        lists.add("word_lm", measures[0])
        lists.add("non_words", measures[1])
        lists.save(self.nbest)
        write_json(self.weights, weights)
        self.record_time(self.best)
