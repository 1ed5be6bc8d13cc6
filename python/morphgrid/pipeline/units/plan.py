"""Planning stage 5."""

from dataclasses import asdict
from pathlib import Path

from morphgrid.engine.task import Source
from morphgrid.pipeline import folders
from morphgrid.pipeline.data.settings import TRANSCRIPTS
from morphgrid.pipeline.lms.settings import FirstPass
from morphgrid.pipeline.planner import once
from morphgrid.pipeline.tagging.plan import TaggingPlan
from morphgrid.pipeline.units.cutting import CutVocabulary
from morphgrid.pipeline.units.inventory import BuildInventory, SegmentReferences
from morphgrid.pipeline.units.sentencepiece import SentencePiece
from morphgrid.pipeline.units.settings import Unit

PROBE = "_probe"
"""The inventory that decodes where no cell is meant: to choose a model's size, or find a speaker's
transform. It knows the training transcripts alone, so neither depends on the LM text or on the grid."""
_PROBE = SentencePiece.model_construct(
    kind="sentencepiece", size=500, first_pass=FirstPass(prune=3e-5), text=TRANSCRIPTS
)


class UnitPlan(TaggingPlan):
    def unit(self, name: str) -> Unit:
        """Return a unit's settings."""
        return _PROBE if name == PROBE else self.study.units[name]

    @once
    def inventory(self, unit: str) -> folders.Inventory:
        marking = asdict(self.unit(unit).marking)
        return self.add(
            f"units/{unit}", BuildInventory(phones=self.phones(), pieces=self._pieces(unit), **marking)
        )

    @once
    def segmented_references(self, unit: str) -> folders.Segmentation:
        task = SegmentReferences(
            phones=self.phones(), inventory=self.inventory(unit), data=self.speech(), sets=self.study.sets
        )
        return self.add(f"reference/{unit}", task)

    def _pieces(self, unit: str) -> folders.Pieces:
        """The units that differ only in their marks share them, under the name of the first."""

        def cutting(one: Unit) -> object:
            return one.kind, one.text, one.words, one.spells_word_forms, one.options

        own = self.unit(unit)
        name = next(
            (name for name, other in self.study.units.items() if cutting(other) == cutting(own)), unit
        )
        task = CutVocabulary(
            phones=self.phones(),
            text=self.text(own.text),
            lexicon=self.text_lexicon(own.text),
            dictionary=self.word_form_lexicon() if own.spells_word_forms else None,
            words=Source(own.words) if own.words else None,
            kind=own.kind,
            options={key: Source(one) if isinstance(one, Path) else one for key, one in own.options.items()},
            seed=self.study.seed,
        )
        return self.add(f"pieces/{name}", task, cost=40 if own.spells_word_forms else None)
