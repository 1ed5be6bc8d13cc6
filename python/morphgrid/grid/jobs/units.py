"""Stage 5: unit inventories."""

from pathlib import Path
from typing import Any

from morphgrid.files import read_table, write_table
from morphgrid.lexicons.aligned import read_aligned
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.units.inventory import Inventory, build_inventory
from morphgrid.units.settings import UnitSettings


def build(out: Path, phones: Path, text: Path, lexicon: Path, **settings: Any) -> None:
    counts = {word: int(count) for word, (count,) in read_table(text / "words.txt").items()}
    pronunciations = dict(read_aligned(lexicon / "lexicon.tsv"))
    build_inventory(out, UnitSettings(**settings), Pronouncer(phones), counts, pronunciations)


def segment_references(out: Path, phones: Path, inventory: Path, data: Path, sets: list[str]) -> None:
    """For scoring only: the inventory is made before, and without, these words."""
    words = {word for name in sets for line in read_table(data / name / "text").values() for word in line}
    write_table(out / "segmentation.txt", Inventory(inventory).segment(words, Pronouncer(phones)))
