"""The kinds of folder that tasks pass to each other, each with the files that other tasks read."""

from pathlib import Path

from morphgrid.engine.task import Folder, Output, Source
from morphgrid.errors import UserError
from morphgrid.files import read_json

LARGE_TEXT = 100_000_000
"""The number of words above which a text counts as large."""


class Download(Folder):
    """A data set. An archive is unpacked into `files`. For a folder, `pointer` holds its path."""

    files = Output("files")
    pointer = Output("folder")


def root(location: Source | Download) -> Path:
    """Return the folder or file that holds a corpus."""
    if isinstance(location, Source):
        return location.path
    pointer = location.pointer
    return Path(pointer.read_text(encoding="utf-8")[:-1]) if pointer.exists() else location.files


class Speech(Folder):
    """A Kaldi data directory for each set, in a folder of the set's name."""


class Normalized(Folder):
    """One source of text as normalised sentences, which may still include those of dev and test."""

    sentences = Output("sentences.txt")
    documents = Output("documents.json")
    left_out = Output("left_out.json")


class Text(Folder):
    """LM text from which dev and test were removed. `words` has each word and its count, commonest first."""

    corpus = Output("corpus")
    sentences = Output("sentences.txt")
    words = Output("words.txt")
    spellings = Output("spellings.json")
    summary = Output("summary.json")

    @property
    def is_large(self) -> bool:
        """Whether it is too large to be tagged, or to be held in memory with its unpruned n-grams."""
        return bool(read_json(self.summary)["words"] > LARGE_TEXT)

    def refuse_large(self, use: str) -> None:
        """Raise a UserError if the text is large. `use` says what it is too large for, such as "tagging"."""
        if self.is_large:
            raise UserError(
                f"The text has over {LARGE_TEXT:,} words, which is too many for {use}. Add a sample to "
                "`text.selections`, with fewer `words`, and name it as the rescoring's `text`."
            )


class WordForms(Folder):
    """Every word form in the language's morphological dictionary."""

    words = Output("words.txt")


class Phones(Folder):
    """The phone set and the source of pronunciations. `Pronouncer` reads this folder."""


class Lexicon(Folder):
    """Pronunciations whose phones are aligned to the letters."""

    entries = Output("lexicon.tsv")


class Lang(Folder):
    """A Kaldi lang directory of the training transcripts' words."""


class Features(Folder):
    """A Kaldi data directory with feats.scp, and its shards in split/."""

    config = Output("mfcc.conf")
    text = Output("text")


class AcousticModel(Folder):
    """A model of any kind. A GMM has final.mdl, tree, and the training alignments ali.<shard>."""


class Pretrained(Folder):
    """A model as Hugging Face lays it out. `origin` has its name, revision and checksum."""

    origin = Output("origin.json")


class NetworkInput(Folder):
    """The description of a network's input, which `Input.load` reads."""

    description = Output("input.json")


class Frames(Folder):
    """The input frames of a network for one set, in shards."""


class Network(AcousticModel, NetworkInput):
    """A trained network, which `neural.network.Network.load` reads."""


class ChosenModel(Network):
    """A copy of a model of any kind, which was chosen on dev or comes from another experiment."""


class Pieces(Folder):
    """A vocabulary cut into pieces by a segmenter, without boundary marks."""


class Inventory(Folder):
    """A Kaldi lang directory of units, which `Tokens` reads."""


class Segmentation(Folder):
    """Words, each with its tokens in an inventory."""

    tokens = Output("segmentation.txt")


class Counts(Folder):
    """A text written in an inventory's tokens, and its n-gram counts."""

    corpus = Output("corpus")
    counts = Output("counts")
    summary = Output("summary.json")


class Lm(Folder):
    """An n-gram model over an inventory's tokens. `choice` exists only if it was chosen on dev."""

    model = Output("model")
    summary = Output("summary.json")
    choice = Output("choice.json")


class SmallLm(Lm):
    """A first-pass LM. A graph is built from `arpa` alone."""

    arpa = Output("lm.arpa")


class Graph(Folder):
    """HCLG.fst, and the G.fst whose costs the first pass subtracts from its lattices."""


class Lattices(Folder):
    """Lattices of tokens without LM costs: in Kaldi's text form in bare.<shard>.gz, or in `arrays`."""

    arrays = Output("lattices")


class Hypotheses(Folder):
    """The best words of each utterance, and the weights that chose them. Only dev has `tuning`."""

    words = Output("words.txt")
    units = Output("units.txt")
    weights = Output("weights.json")
    tuning = Output("tuning.json")
    rescored = Output("lattices")


class Lists(Hypotheses):
    """N-best lists, with the weights that rank them."""

    nbest = Output("lists")


class Costs(Folder):
    """For each of a model's measures, the cost of every hypothesis in some N-best lists. Lower is better.

    `ranges` may replace a measure's usual tuning range: [the weights to try first, lowest, highest].
    """

    costs = Output("costs.json")
    ranges = Output("ranges.json")


class Tags(Folder):
    """A tagged text. In `tags`, each sentence is a line, and each segment is class:gender:number:case.

    The segments of one word are joined by +. Only a corpus that came with its tags has `segments`.
    """

    tags = Output("tags.txt")
    segments = Output("corpus.tsv")
    summary = Output("summary.json")


class Tagger(Folder):
    """A trained tagger, which `load_tagger` reads."""


class Tables(Folder):
    """Tables for the report, each with its title and its rows."""

    tables = Output("tables.json")


class Oracle(Folder):
    errors = Output("errors.json")


class Spelling(Folder):
    bits = Output("bits.json")


class Scores(Folder):
    references = Output("ref")
    hypotheses = Output("hyp")
    figures = Output("figures.json")
    curves = Output("curves.json")


class Ranking(Folder):
    results = Output("results.tsv")
    comparisons = Output("comparisons.tsv")
    replicates = Output("replicates.tsv")
