"""Stage 5: unit inventories."""

from pathlib import Path
from typing import Any

from morphgrid.files import read_table, write_table
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.units.inventory import Inventory, build_inventory
from morphgrid.units.phone_set import PhoneSet
from morphgrid.units.settings import Marking


def build(out: Path, phones: Path, pieces: Path, **marking: Any) -> None:
    build_inventory(out, pieces, Marking(**marking), PhoneSet(Pronouncer(phones).phones))


def segment_references(out: Path, phones: Path, inventory: Path, data: Path, sets: list[str]) -> None:
    """For scoring only: the inventory is made before, and without, these words."""
    words = {word for name in sets for line in read_table(data / name / "text").values() for word in line}
    write_table(out / "segmentation.txt", Inventory(inventory).segment(words, Pronouncer(phones)))
