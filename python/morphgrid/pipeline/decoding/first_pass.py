"""Stage 8: what the first pass of any acoustic model must be able to do."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from morphgrid.engine.task import MANY, Folder, Output, Resources, Task
from morphgrid.errors import UserError
from morphgrid.pipeline import folders

if TYPE_CHECKING:
    from morphgrid.acoustics.alignment import Alignment
    from morphgrid.languages.base import Pronunciation
    from morphgrid.units.phone_set import PhoneSet


class Texts(NamedTuple):
    """Texts to be aligned with their recordings."""

    words: Mapping[str, Sequence[str]]
    lexicon: Mapping[str, Sequence["Pronunciation"]]
    phones: "PhoneSet"
    sample_rate: int
    recognised: bool
    """Whether this first pass has just decoded these recordings, so that its inputs belong to them."""
    make: Callable[[Folder], Path]
    """Makes one of the first pass's inputs for these recordings, and returns its folder."""
    scratch: Path


class Recognise(Task):
    """A task that recognises one set. Only `transcribe`, `align` and `export` call the methods here."""

    stage = 8
    aligns_phones = True
    """Whether `align` needs the words' pronunciations. If not, the lexicon of its `Texts` is empty."""

    def align(self, texts: Texts) -> dict[str, "Alignment"]:
        """Return the times of the words of each text that can be aligned."""
        raise UserError("This kind of acoustic model cannot give the times of words.")

    def export(self, folder: Path, sample_rate: int) -> None:
        """Write the acoustic model, its graph, and the script decode.sh into an export's folder."""
        raise UserError("This kind of acoustic model cannot be exported.")


class FirstPass(Recognise, folders.Lattices):
    cost = 20


class SearchGraph(FirstPass):
    """A first pass in which steps/decode.sh runs a beam search on a graph."""

    resources = Resources(cores=MANY)

    graph: folders.Graph
    model: folders.AcousticModel
    lm_weight: float
    beam: float
    lattice_beam: float
    max_active: int

    def options(self) -> dict[str, float]:
        """Return the options of steps/decode.sh."""
        beams = {"beam": self.beam, "lattice_beam": self.lattice_beam, "max_active": self.max_active}
        return beams | {"acoustic_scale": 1 / self.lm_weight}


class Greedy(Recognise, folders.Hypotheses):
    """The acoustic model's own output, without a lexicon or an LM. `confidences` has one for each word."""

    confidences = Output("confidences.json")
