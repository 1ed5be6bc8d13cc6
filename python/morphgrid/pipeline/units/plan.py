"""Planning stage 5."""

from dataclasses import asdict
from functools import cached_property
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
"""The unit for decoding that belongs to no cell: choosing a model's size, or estimating a speaker's fMLLR
transform. It is made from the training transcripts alone, so neither depends on the LM text or the grid."""
_PROBE = SentencePiece.model_construct(
    kind="sentencepiece", size=500, first_pass=FirstPass(prune=3e-5), text=TRANSCRIPTS
)


class UnitPlan(TaggingPlan):
    def unit(self, name: str) -> Unit:
        """Return a unit's settings."""
        return _PROBE if name == PROBE else self.study.units[name]

    @once
    def inventory(self, unit: str) -> folders.Inventory:
        task = BuildInventory(
            phones=self.phones(),
            pieces=self._pieces(unit),
            decodes=not self.study.held_out,
            **asdict(self.unit(unit).marking),
        )
        return self.add(f"units/{unit}", task)

    @once
    def segmented_references(self, unit: str) -> folders.Segmentation:
        """Return the words of dev and test in a unit's tokens."""
        inventory, sets = self.inventory(unit), self.study.sets
        task = SegmentReferences(phones=self.phones(), inventory=inventory, data=self.speech(), sets=sets)
        return self.add(f"reference/{unit}", task)

    @cached_property
    def _first_alike(self) -> dict[str, str]:
        """For each unit, the first unit that cuts words in the same way. The two share their pieces."""
        firsts, names = dict[str, str](), {}
        for name, unit in self.study.units.items():
            cutting = repr((unit.kind, unit.text, unit.words, unit.spells_word_forms, unit.options))
            names[name] = firsts.setdefault(cutting, name)
        return names

    def _pieces(self, unit: str) -> folders.Pieces:
        settings, name = self.unit(unit), self._first_alike.get(unit, unit)
        task = CutVocabulary(
            phones=self.phones(),
            text=self.text(settings.text),
            lexicon=self.text_lexicon(settings.text),
            dictionary=self.word_form_lexicon() if settings.spells_word_forms else None,
            words=Source(settings.words) if settings.words else None,
            kind=settings.kind,
            options={
                key: Source(value) if isinstance(value, Path) else value
                for key, value in settings.options.items()
            },
            seed=self.training_seed(settings.is_random),
        )
        return self.add(f"pieces/{name}", task, cost=40 if settings.spells_word_forms else None)
