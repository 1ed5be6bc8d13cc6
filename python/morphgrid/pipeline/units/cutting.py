"""Stage 5: training a segmenter, and cutting the vocabulary with it."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from morphgrid.engine.task import Source, Task
from morphgrid.files import own_lines, read_lines, write_json
from morphgrid.languages.base import Language
from morphgrid.lexicons.aligned import as_rows, read_rows
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.pipeline import folders
from morphgrid.pipeline.units.settings import Unit
from morphgrid.units.cutting import cut_vocabulary
from morphgrid.units.segmenter import Segmenter


class CutVocabulary(Task, folders.Pieces):
    """Train a unit's segmenter on a text's words, and cut the whole vocabulary with it."""

    stage, cost = 5, 5

    phones: folders.Phones
    text: folders.Text
    lexicon: folders.Lexicon
    dictionary: folders.Lexicon | None
    words: Source | None
    kind: str
    options: Mapping[str, Any]
    seed: int

    def run(self) -> None:
        pronouncer, folder = Pronouncer(self.phones.path), self.path / "segmenter"
        counts = {word: int(count) for word, count in map(str.split, own_lines(self.text.words))}
        files = {key: value.path for key, value in self.options.items() if isinstance(value, Source)}
        # Only training reads the user's files, so they are left out of the settings that are stored.
        settings = {"kind": self.kind} | {key: self.options[key] for key in self.options if key not in files}
        write_json(folder / "settings.json", settings)
        unit = Unit.restored(settings | files)
        segmenter = Segmenter(folder, pronouncer.language, unit)
        segmenter.train(counts, self.seed)
        listed = self._listed(self.words.path, pronouncer.language) if self.words else set()
        forms = read_rows(self.dictionary.entries) if self.dictionary else ()
        unlisted = (form for form in forms if form[0] not in listed)
        further = chain(as_rows(pronouncer.pronounce(sorted(listed))), unlisted)
        lexicon = read_rows(self.lexicon.entries)
        cut_vocabulary(self.path, segmenter, counts, lexicon, further, unit.most_words)
        self.notes += segmenter.notes

    def _listed(self, path: Path, language: Language) -> set[str]:
        from morphgrid.languages.garbled import read_paragraphs

        listed, left_out = set[str](), Counter[str]()
        for line in read_paragraphs(read_lines(path, language.encodings), language, path):
            listed.update(map(language.plain, chain(*line.sentences)))
            left_out.update(line.left_out)
        self.notes += (f"left out: {cause} {count:,}" for cause, count in left_out.items())
        return listed
