"""The tasks of a Transformer LM that is trained on the recipe's text."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from morphgrid.engine.task import MANY, Output, Resources, Task
from morphgrid.files import read_json, read_table, write_json
from morphgrid.neural_lm.settings import Schedule, Shape
from morphgrid.neural_lm.text import Text, spell, split, unit_counts, word_counts
from morphgrid.neural_lm.vocabulary import Vocabulary
from morphgrid.ngram.corpus import Corpus
from morphgrid.pipeline import folders
from morphgrid.pipeline.units.inventory import Segment
from morphgrid.units.marks import WORD_TAG
from morphgrid.units.tokens import Tokens

if TYPE_CHECKING:
    from morphgrid.neural.updates import Progress

_PIECES, _WORDS_PER_PIECE, _UNITS = 16_000, 100, 32_000
_LEAST_COUNT = 3
"""Units that occur less often are spelled out, so that the model learns to spell unseen ones."""


class CutsWords(Task):
    """A task that cuts words into an inventory's tokens, or else into BPE pieces."""

    phones: folders.Phones | None
    inventory: folders.Inventory | None

    def cut(self, words: Collection[str], tokens: "ChooseTokens") -> Mapping[str, Sequence[str]]:
        """Return the units of each word. They always show the word boundary, even with `marks: none`."""
        if not self.phones or not self.inventory:
            from morphgrid.neural_lm.pieces import cut_bpe

            return cut_bpe(tokens.pieces.read_bytes(), words)
        known = Tokens(self.inventory.path)
        letters, boundary = set("".join(known.spellings)), [] if known.marks_words else [WORD_TAG]
        # Another recogniser may write anything, and a language's rules can cut only words of its letters.
        cuts = Segment(phones=self.phones, inventory=self.inventory).segment(
            filter(letters.issuperset, words)
        )
        return {word: [*cuts.get(word, [f"[{word}]"]), *boundary] for word in words}

    def as_text(self, sentences: Sequence[Sequence[str]], tokens: "ChooseTokens") -> Text:
        """Return the sentences written in the model's tokens."""
        vocabulary = Vocabulary(Corpus.load(tokens.spellings).vocabulary)
        return Text.of(sentences, lambda words: self.cut(words, tokens), vocabulary)


class ChooseTokens(CutsWords):
    """Hold out some sentences, choose the vocabulary from the others, and write each word in it."""

    stage, cost = 6, 3
    pieces = Output("bpe.model")
    spellings = Output("spellings")
    seed_of_split = Output("seed.json")

    text: folders.Text
    size: int | None
    seed: int

    def run(self) -> None:
        from morphgrid.neural_lm.pieces import all_pieces, train_bpe

        words = Corpus.load(self.text.corpus)
        seen = word_counts(words, split(words, self.seed)[0]).tolist()
        counts = {word: count for word, count in zip(words.vocabulary, seen, strict=True) if count}
        if not self.inventory:
            self.pieces.write_bytes(
                train_bpe(counts, self.size or min(_PIECES, sum(seen) // _WORDS_PER_PIECE))
            )
        units = unit_counts(counts, cuts := self.cut(words.vocabulary, self))
        if self.inventory:
            vocabulary = Vocabulary.of(units, self.size or _UNITS, _LEAST_COUNT)
        else:
            pieces = all_pieces(self.pieces.read_bytes())
            vocabulary = Vocabulary.of({piece: units[piece] for piece in pieces}, len(pieces), 0)
        spell(words.vocabulary, cuts, vocabulary).save(self.spellings)
        write_json(self.seed_of_split, self.seed)
        spelled = sum(units[unit] for unit in units.keys() - set(vocabulary.tokens)) / units.total()
        if spelled >= 0.001:
            self.notes.append(f"{spelled:.1%} of the text's units are rare, and are spelled out")

    def texts(self, text: folders.Text) -> tuple[Text, Text]:
        """Return the part of the text to train on, and the part that is held out."""
        words, spellings = Corpus.load(text.corpus), Corpus.load(self.spellings)
        training, held_out = split(words, read_json(self.seed_of_split))
        return Text(words, spellings, training), Text(words, spellings, held_out)


class TrainTransformer(Task):
    stage, cost, extra = 6, 100, "neural"
    resources, keeps_checkpoint = Resources(MANY, 2000, gpu=True), True
    summary = Output("summary.json")

    text: folders.Text
    tokens: ChooseTokens
    shape: Mapping[str, Any]
    schedule: Mapping[str, Any]

    def run(self) -> None:
        from morphgrid.neural_lm.training import train

        def show(progress: "Progress") -> None:
            self.show_progress(progress.done, progress.total, f"loss {progress.loss:.2f}")

        if (state := self.checkpoint / "state").exists():
            self.notes.append("training went on from where it was interrupted")
        settings = Shape(**self.shape), Schedule(**self.schedule)
        outcome = train(*self.tokens.texts(self.text), *settings, self.path, state, self.allowed_cores, show)
        write_json(self.summary, outcome._asdict())
        self.notes.append(
            f"{outcome.bits_per_char:.3f} bits per character on held-out text, "
            f"after {outcome.tokens:,} tokens ({outcome.epochs:.2g} epochs)"
        )
        if not outcome.spent_budget:
            self.notes.append("further training did worse there, so less of it or more `dropout` may help")


class ScoreWithTransformer(CutsWords, folders.Costs):
    stage, cost, extra, resources = 9, 4, "neural", Resources(MANY, gpu=True)

    lists: folders.Lists
    tokens: ChooseTokens
    model: TrainTransformer

    def run(self) -> None:
        from morphgrid.neural_lm.network import Transformer
        from morphgrid.neural_lm.scoring import list_scores
        from morphgrid.pipeline.rescoring.neural_costs import list_costs
        from morphgrid.rescoring.nbest import NBest

        network, lists = Transformer.load(self.model.path), NBest.load(self.lists.nbest)
        vocabulary = Vocabulary(Corpus.load(self.tokens.spellings).vocabulary)
        cuts = self.cut(sorted({word for entry in lists.hypotheses for word in entry.words}), self.tokens)
        spellings = {word: vocabulary.encode(units) for word, units in cuts.items()}

        def score(sentences: Sequence[Sequence[str]]) -> list[float]:
            return list_scores(
                network, [[t for word in words for t in spellings[word]] for words in sentences]
            )

        write_json(self.costs, list_costs(self, lists, score))
        self.record_time(self.lists)


class MeasureTransformer(CutsWords, folders.Tables):
    """Measure the model's bits per character on the held-out text and on dev."""

    stage, cost, extra, resources = 10, 3, "neural", Resources(MANY, gpu=True)

    title: str
    text: folders.Text
    tokens: ChooseTokens
    model: TrainTransformer
    data: folders.Speech
    order: int | None

    def run(self) -> None:
        import numpy as np

        from morphgrid.neural_lm.measures import bits_per_character, ngram_scores
        from morphgrid.neural_lm.network import Transformer
        from morphgrid.neural_lm.scoring import text_scores

        network, (training, held_out) = Transformer.load(self.model.path), self.tokens.texts(self.text)
        dev = list(filter(None, read_table(self.data.path / "dev/text").values()))
        texts = {"held-out": held_out, "dev": self.as_text(dev, self.tokens)}
        scores = {"Neural LM": [text_scores(network, text, self.allowed_cores) for text in texts.values()]}
        if self.order and self.text.is_large:
            self.notes.append(f"`compare_order` is left out: the text has over {folders.LARGE_TEXT:,} words")
        elif self.order:
            ngram = ngram_scores(training, self.order, texts.values())
            mixed = [np.logaddexp(*pair) - np.log(2) for pair in zip(scores["Neural LM"], ngram, strict=True)]
            scores |= {f"{self.order}-gram": ngram, "Their mean": mixed}
        rows = [["Text", "Characters", "Tokens", *scores]]
        for (name, text), *by_model in zip(texts.items(), *scores.values(), strict=True):
            _, tokens, characters = text.sizes()
            bits = (f"{bits_per_character(logprobs, characters):.3f}" for logprobs in by_model)
            rows.append([name, str(characters), str(tokens), *bits])
        write_json(self.tables, {"bits_per_char": [self.title, rows]})
