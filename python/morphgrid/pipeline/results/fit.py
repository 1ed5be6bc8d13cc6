"""Stage 10: how well a cell's units and language model fit the text of a set."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

from morphgrid.engine.task import Task
from morphgrid.files import own_lines, read_json, read_table, write_json
from morphgrid.ngram.model import Model
from morphgrid.pipeline import folders
from morphgrid.scoring.perplexity import perplexity
from morphgrid.units.tokens import Tokens

if TYPE_CHECKING:
    from morphgrid.scoring.code_length import Escape
    from morphgrid.scoring.figures import Measures

_ROUNDED = ("lexicon_size", "lm_tokens", "order", "ngrams", "text_words")


class TrainSpelling(Task, folders.Spelling):
    """Count a text's letters, for the model that spells out unknown words."""

    stage = 10

    text: folders.Text

    def run(self) -> None:
        from morphgrid.scoring.spelling import train_spelling

        write_json(self.bits, train_spelling([line.partition(" ")[0] for line in own_lines(self.text.words)]))


class Vocabulary(TypedDict):
    """The text that gave a unit its vocabulary, with its counts in that unit and the model of its letters."""

    text: folders.Text
    counts: folders.Counts
    spelling: folders.Spelling


class Modelled(TypedDict):
    """A unit with a language model."""

    inventory: folders.Inventory
    reference: folders.Segmentation
    lm: folders.Lm
    texts: NotRequired[Mapping[str, Sequence[folders.Text]]]
    """The model's training texts, for each candidate of its `choose`. Without any, the key is empty."""
    vocabulary: NotRequired[Vocabulary]
    """It is given only for a cell without rescoring, whose score is a probability of words."""


def fit_measures(
    own: Modelled, texts: Mapping[str, Sequence[str]], units: Mapping[str, Sequence[str]] | None = None
) -> "Measures":
    """Measure the model on each utterance's words, and the errors of any `units` that were recognised."""
    from morphgrid.scoring.code_length import characters, sentence_bits
    from morphgrid.scoring.figures import unit_measures

    lm, cuts = own["lm"], read_table(own["reference"].tokens)
    summary, chosen = read_json(lm.summary), read_json(lm.choice)["chosen"] if lm.choice.exists() else ""
    references = {name: [cuts[word] for word in text] for name, text in texts.items()}
    is_supplied, tokens = summary["tokens"] is None, Tokens(own["inventory"].path)
    measures = unit_measures(references, units, tokens, Model.load(lm.model), is_supplied)
    if "vocabulary" in own:
        sentences = list(texts.values())
        measures["bits"] = sentence_bits(
            sentences, measures["word_log10"], _escape(own["vocabulary"])
        ).tolist()
        measures["characters"] = list(map(characters, sentences))
    sizes = [read_json(text.summary)["words"] for text in own.get("texts", {}).get(chosen, ())]
    return measures | {
        "lm_tokens": [] if is_supplied else [summary["tokens"]],
        "order": [summary["order"]],
        "chosen": [chosen] if chosen else [],
        "text_words": [sum(sizes)] if sizes else [],
    }


def fit_figures(pooled: "Measures") -> dict[str, Any]:
    """Return columns of results.tsv from the `fit_measures` of all folds, without those that are missing."""
    figures: dict[str, Any] = {name: round(fmean(pooled[name])) for name in _ROUNDED if pooled.get(name)}
    figures["chosen"] = ",".join(dict.fromkeys(pooled.get("chosen", ())))
    if pooled.get("oov"):
        figures |= {"oov": 100 * fmean(pooled["oov"]), "ppl": perplexity(pooled["unit_log10"])}
    if pooled.get("bits"):
        figures["bits_per_char"] = sum(pooled["bits"]) / sum(pooled["characters"])
    return figures


def _escape(vocabulary: Vocabulary) -> "Escape":
    from morphgrid.ngram.counts import Counts
    from morphgrid.scoring.code_length import Escape, escape_probability

    counts, sizes = Counts.load(vocabulary["counts"].counts).unigrams, read_json(vocabulary["text"].summary)
    probability = escape_probability(counts[:-1], int(counts[-1]), sizes["words"], sizes["sentences"])
    return Escape(probability, read_json(vocabulary["spelling"].bits))
