"""The kinds of folder that tasks hand to each other, with the files that others read."""

from pathlib import Path

from morphgrid.engine.task import Folder, Output, Source
from morphgrid.errors import UserError
from morphgrid.files import read_json

LARGE_TEXT = 100_000_000
"""In words."""


class Download(Folder):
    """A data set: unpacked in `files`, or read where it lies, which `pointer` says."""

    files = Output("files")
    pointer = Output("folder")


def root(location: Source | Download) -> Path:
    """Return where a corpus's files are."""
    if isinstance(location, Source):
        return location.path
    pointer = location.pointer
    return Path(pointer.read_text(encoding="utf-8")[:-1]) if pointer.exists() else location.files


class Speech(Folder):
    """A Kaldi data directory for each set, in a folder of the set's name."""


class Normalized(Folder):
    sentences = Output("sentences.txt")
    documents = Output("documents.json")
    left_out = Output("left_out.json")


class Text(Folder):
    """Text without dev and test. `words` has each word with its count, the commonest first."""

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
        """Refuse a large text for a `use` such as "tagging"."""
        if self.is_large:
            raise UserError(
                f"The text has over {LARGE_TEXT:,} words, which is too many for {use}. Add a sample to "
                "`text.selections`, with fewer `words`, and name it as the rescoring's `text`."
            )


class WordForms(Folder):
    words = Output("words.txt")


class Phones(Folder):
    """What a `Pronouncer` reads."""


class Lexicon(Folder):
    entries = Output("lexicon.tsv")


class Lang(Folder):
    """A Kaldi lang directory of the training transcripts' words."""


class Features(Folder):
    """A Kaldi data directory with feats.scp, and its shards in split/."""

    config = Output("mfcc.conf")
    text = Output("text")


class AcousticModel(Folder):
    """Its files depend on the kind. A GMM has final.mdl, tree, and the alignments ali.<shard>."""


class Pretrained(Folder):
    """A model as Hugging Face lays it out. `origin` has its name, revision and checksum."""

    origin = Output("origin.json")


class NetworkInput(Folder):
    """What a network hears, which `Input` reads."""

    description = Output("input.json")


class Frames(Folder):
    """A set as a network hears it, shard by shard."""


class Network(AcousticModel, NetworkInput):
    """What `Network.load` reads."""


class ChosenModel(Network):
    """A copy of a model of any kind, which was chosen on dev or comes from another experiment."""


class Pieces(Folder):
    """A vocabulary as a segmenter cut it, before any marks."""


class Inventory(Folder):
    """A Kaldi lang directory of units, which `Tokens` reads."""


class Segmentation(Folder):
    tokens = Output("segmentation.txt")


class Counts(Folder):
    corpus = Output("corpus")
    counts = Output("counts")
    summary = Output("summary.json")


class Lm(Folder):
    model = Output("model")
    summary = Output("summary.json")
    choice = Output("choice.json")


class SmallLm(Lm):
    """A first-pass model, of which a graph needs only `arpa`."""

    arpa = Output("lm.arpa")


class Graph(Folder):
    """HCLG.fst, with the G.fst whose costs a first pass takes out again."""


class Lattices(Folder):
    """Lattices over an inventory's tokens with no LM costs: Kaldi's text in bare.<shard>.gz, or `arrays`."""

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
    """For each of a model's measures, a cost per hypothesis of some lists. Less is better.

    `ranges` may give a measure's first weights to try, and their lowest and highest, in place of the usual.
    """

    costs = Output("costs.json")
    ranges = Output("ranges.json")


class Tags(Folder):
    """`tags` has a line per sentence, and class:gender:number:case per segment, joined by + within a word."""

    tags = Output("tags.txt")
    segments = Output("corpus.tsv")
    summary = Output("summary.json")


class Tagger(Folder):
    """What `load_tagger` reads."""


class Tables(Folder):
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
