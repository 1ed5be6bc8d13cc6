"""A segmenter that cuts every file alike: trained on a text, taken from an experiment, or saved earlier.

A saved segmenter is a folder with segmenter.json, phones/, and those files of a unit's inventory that cutting
needs.
"""

import shutil
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from morphgrid.engine.digests import file_digest, file_names
from morphgrid.errors import UserError
from morphgrid.files import read_json, write_json
from morphgrid.languages import LANGUAGES
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.outputs import whole_folder
from morphgrid.pipeline.units.settings import Unit
from morphgrid.units.inventory import Inventory
from morphgrid.units.segmenter import Segmenter
from morphgrid.units.settings import Marking

FORMAT = 1
_INDEX = "segmenter.json"
"""The format's number, and the digest of every other file."""
_REPLACEMENTS = "replacements"


@dataclass
class TextSegmenter:
    inventory: Path
    phones: Path
    replacements: Path | None
    """The table that is applied to a text before it is normalised."""

    @classmethod
    def train(
        cls,
        folder: Path,
        unit: Unit,
        marking: Marking,
        code: str,
        counts: Mapping[str, int],
        replacements: Path | None,
        notes: list[str],
    ) -> Self:
        """Train a unit on word counts in the scratch `folder`, and add its remarks to `notes`."""
        # Phones are needed only to find silent pieces, such as ь. A language without rules has none.
        Pronouncer.create(folder / "phones", "phonemic" if code in LANGUAGES else "graphemic", code, [])
        write_json(folder / "marking.json", asdict(marking))
        (folder / "segmentation.txt").touch()
        settings = {key: value for key, value in unit.options.items() if not isinstance(value, Path)}
        write_json(folder / "segmenter/settings.json", {"kind": unit.kind} | settings)
        segmenter = Segmenter(folder / "segmenter", Pronouncer(folder / "phones").language, unit)
        segmenter.train(counts)
        notes += segmenter.notes
        return cls(folder, folder / "phones", replacements)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Return a segmenter that `save` wrote. Any other folder, or a damaged one, is refused."""
        if not (folder / _INDEX).is_file():
            is_experiment = (folder / ".morphgrid").is_dir()
            advice = "Give it as --exp, with --unit." if is_experiment else "Make one with --save."
            cause = f"it has no {_INDEX}" if folder.is_dir() else "there is no such folder"
            raise UserError(f"{folder} is not a saved segmenter: {cause}. {advice}")
        try:
            index = read_json(folder / _INDEX)
            if index["format"] > FORMAT:
                raise UserError(f"{folder} was saved by a newer morphgrid. Upgrade, or save it again.")
            digests = {folder / name: digest for name, digest in index["files"].items()}
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UserError(f"{folder / _INDEX} is damaged, or not morphgrid's. Save it again.") from error
        for path, digest in digests.items():
            if not path.is_file() or file_digest(path) != digest:
                raise UserError(f"{path} is missing or has changed. Copy the folder again, or save it again.")
        table = next((path for path in digests if path.parent == folder / _REPLACEMENTS), None)
        return cls(folder, folder / "phones", table)

    def save(self, out: Path) -> None:
        """Write all that cutting needs into the new folder `out`."""
        with whole_folder(out) as folder:
            shutil.copytree(self.inventory / "segmenter", folder / "segmenter")
            shutil.copytree(self.phones, folder / "phones", ignore=shutil.ignore_patterns("log"))
            for name in ("marking.json", "segmentation.txt"):
                shutil.copyfile(self.inventory / name, folder / name)
            if self.replacements:
                (folder / _REPLACEMENTS).mkdir()
                shutil.copyfile(self.replacements, folder / _REPLACEMENTS / self.replacements.name)
            digests = {name: file_digest(folder / name) for name in sorted(file_names(folder, skip=""))}
            write_json(folder / _INDEX, {"format": FORMAT, "files": digests})

    @property
    def code(self) -> str:
        """The code of its language."""
        return Pronouncer(self.phones).language.code

    @property
    def opening(self) -> list[str]:
        """The tokens that come before a line's first word."""
        return Inventory(self.inventory).separator

    def tokens(self, words: Iterable[str]) -> dict[str, list[str]]:
        """Return the tokens of each plain word, as a run writes them."""
        unit = Unit.restored(read_json(self.inventory / "segmenter/settings.json"))
        return Inventory(self.inventory).segment(words, Pronouncer(self.phones), unit)
