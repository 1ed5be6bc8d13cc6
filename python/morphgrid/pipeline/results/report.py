"""Stage 10: gathering what the report shows. An input that failed is None, and is left out."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from morphgrid.corpora.speech.prepared import pooled_field, speakers_of
from morphgrid.engine.task import Folder, Task
from morphgrid.errors import MorphgridError
from morphgrid.files import own_lines, read_json, read_table
from morphgrid.languages import LANGUAGES, load_language
from morphgrid.pipeline import folders
from morphgrid.pipeline.results.rows import Row, replicates_of
from morphgrid.report.results import BITS, measure_of, ranked, read_results
from morphgrid.scoring.stored import load_alignments

if TYPE_CHECKING:
    from morphgrid.report.curves import Point
    from morphgrid.report.diagnosis import Words
    from morphgrid.report.tables import Table
    from morphgrid.report.writing import Recognised

Made = TypeVar("Made")
_Rows = Sequence[dict[str, str]]


class Report(Task):
    """Write the report's tables and plots, and the draft of its page."""

    stage, allow_failed_inputs = 10, True

    ranking: folders.Ranking | None
    cells: Sequence[Row]
    data: Mapping[str, folders.Speech]
    by: str
    simulated: bool
    language: str
    texts: Mapping[str, folders.Text | None]
    sources: Mapping[str, folders.Normalized | None]
    cuts: Mapping[str, folders.Segmentation | None]
    tables: Mapping[str, Any]
    analyses: Mapping[str, folders.Tables | None]
    published: Mapping[str, Any]
    assets: Mapping[str, str]
    """The digests of the page's templates, style and scripts, which make the task stale when they change."""
    reused: bool = False
    """Whether the acoustic model is another experiment's."""
    points: "Mapping[str, Point] | None" = None
    """The place of each cell among the learning curves."""
    networks: Mapping[str, Folder | None] | None = None
    """The networks that the first replicate trained."""

    def run(self) -> None:
        from morphgrid.pipeline.results.summary import HELD_OUT_TEXT, data_tables
        from morphgrid.report.diagnosis import cuts_table
        from morphgrid.report.papers import with_published
        from morphgrid.report.standing import standings
        from morphgrid.report.writing import Contents, Recognised, write_report
        from morphgrid.scoring.pairing import by_likeness

        if not self.ranking:
            raise MorphgridError("there are no results to report.")
        copies = (shutil.copy(path, self.path) for path in (self.ranking.results, self.ranking.comparisons))
        results, pairs = (read_results(Path(copy)) for copy in copies)
        shutil.copy(self.ranking.replicates, self.path)
        scores = {cell["labels"]["cell"]: _made(cell["scores"]) for cell in self.cells}
        data, sets = {fold: folder.path for fold, folder in self.data.items()}, []
        for standing in standings(results):
            references = read_table(Path(standing.scored[0].row["ref"])) if standing.scored else {}
            systems = {
                e.name: by_likeness(load_alignments(Path(e.row["hyp"]).parent, references))
                for e in standing.scored
                if e.row["hyp"]
            }
            speakers, audio = speakers_of(data, standing.set), pooled_field(data, standing.set, "wav.scp")
            sets.append(Recognised(standing, references, systems, speakers or {}, audio))

        segmented = {unit: read_table(folder.tokens) for unit, folder in _made(self.cuts).items()}
        texts = _made(self.texts)
        seen = {line.partition(" ")[0] for text in texts.values() for line in own_lines(text.words)}
        papers = [
            with_published(table, **self.published[table.name]) if table.name in self.published else table
            for table in self._recipe_tables(results, pairs)
        ]
        lost = {
            f"{cell['labels']['cell']}, {subset}{f', replicate {number}' * ('later' in cell)}": count
            for cell in self.cells
            for subset in cell["scores"]
            for number, folder in enumerate(replicates_of(cell, subset), 1)
            if (count := read_json(folder.figures)["lost"])
        }
        tuned = [name for name in ranked(results) if "dev" in scores.get(name, ())]
        subsets = list(dict.fromkeys(row["set"] for row in results))
        title = "Sentences, heard as noisy letters" if self.simulated else "Speech"
        if measure_of(results[0]) is BITS:
            title = HELD_OUT_TEXT
        caveat = "No audio was recognised: the input is text with simulated noise." * self.simulated
        if self.reused and any(own.standing.replicates > 1 for own in sets):
            caveat = "The acoustic model was reused, and so is the same in every training."
        networks = _made(self.networks or {})
        contents = Contents(
            sets=sets,
            pairs=pairs,
            by=self.by,
            caveat=caveat,
            words=self._words(sets, seen),
            tuning_curves={name: read_json(scores[name]["dev"].curves) for name in tuned},
            curve_points=self.points or {},
            losses={name: read_results(folder.path / "curve.tsv") for name, folder in networks.items()},
            papers=papers,
            cuts=cuts_table(segmented, seen) if segmented else None,
            data=data_tables(data, subsets, texts, _made(self.sources), lost, title),
        )
        write_report(self.path, contents)
        for name in sorted(self.published.keys() - {table.name for table in papers if table.published}):
            self.notes.append(f"the published figures for {name} match no table's rows and columns")

    def _words(self, sets: Sequence["Recognised"], seen: set[str]) -> "Words":
        from morphgrid.report.diagnosis import Words
        from morphgrid.scoring.error_kinds import stems, wrong_words

        systems = [system for own in sets for system in own.systems.values()]
        unseen = {word for own in sets for words in own.references.values() for word in words} - seen
        wrong = wrong_words(systems)
        if self.language not in LANGUAGES or not systems:
            return Words(None, wrong & seen, unseen, dictionary=False)
        language = load_language(self.language)
        listed = set(filter(language.is_word, wrong - seen))
        return Words(stems(systems, language.morphemes), wrong & seen | listed, unseen, dictionary=True)

    def _recipe_tables(self, results: _Rows, pairs: _Rows) -> Iterator["Table"]:
        from morphgrid.report.papers import chosen_table
        from morphgrid.report.tables import Table

        for name, table in self.tables.items():
            yield chosen_table(name, results, pairs, **table)
        for analysis, folder in _made(self.analyses).items():
            for name, (title, (header, *rows)) in read_json(folder.tables).items():
                yield Table(f"{analysis}.{name}", title, header, rows, labels=0)


def _made(inputs: Mapping[str, Made | None]) -> dict[str, Made]:
    """Return the inputs without those whose tasks failed."""
    return {name: folder for name, folder in inputs.items() if folder}
