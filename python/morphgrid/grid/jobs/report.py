"""Stage 10: gathering what the report shows. An input that failed is None, and is left out."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from morphgrid.errors import MorphgridError
from morphgrid.files import own_lines, read_json, read_table
from morphgrid.grid.jobs.scores import load_alignments
from morphgrid.grid.jobs.sets import pooled_field, speakers_of
from morphgrid.grid.jobs.summary import data_tables
from morphgrid.languages import LANGUAGES, load_language
from morphgrid.report.diagnosis import cuts_table
from morphgrid.report.papers import chosen_table, with_published
from morphgrid.report.results import Row, ranked, read_results
from morphgrid.report.standing import Standing, standings
from morphgrid.report.tables import Table
from morphgrid.report.writing import Recognised, Words, write_report
from morphgrid.scoring.error_kinds import stems, wrong_words

Folders = Mapping[str, Path | None]


def write(
    out: Path,
    ranking: Path | None,
    cells: Sequence[Any],
    data: Mapping[str, Path],
    by: str,
    simulated: bool,
    language: str,
    dictionary: Path | None,
    texts: Folders,
    sources: Folders,
    cuts: Folders,
    tables: Mapping[str, Any],
    analyses: Folders,
    published: Mapping[str, Any],
    assets: Mapping[str, str],
) -> list[str]:
    """`assets` serves only to make the task stale when one of them changes."""
    if not ranking:
        raise MorphgridError("there are no results to report.")
    results, pairs = (
        read_results(Path(shutil.copy(ranking / name, out))) for name in ("results.tsv", "comparisons.tsv")
    )
    scores = {cell["labels"]["cell"]: _made(cell["scores"]) for cell in cells}
    sets = [_recognised(standing, data) for standing in standings(results)]

    segmented = {unit: read_table(folder / "segmentation.txt") for unit, folder in _made(cuts).items()}
    lists = (own_lines(folder / "words.txt") for folder in _made(texts).values())
    seen = {line.partition(" ")[0] for line in chain(*lists)}
    words = _words(sets, seen, language, dictionary)
    papers = [
        with_published(table, **published[table.name]) if table.name in published else table
        for table in _asked_for(tables, _made(analyses), results, pairs)
    ]
    lost = {
        f"{name}, {subset}": read_json(folder / "figures.json")["lost"]
        for name, folders in scores.items()
        for subset, folder in folders.items()
    }
    write_report(
        out,
        sets,
        pairs,
        words,
        {
            name: read_json(scores[name]["dev"] / "curves.json")
            for name in ranked(results)
            if "dev" in scores[name]
        },
        papers,
        cuts_table(segmented, seen) if segmented else None,
        data_tables(data, list(cells[0]["scores"]), _made(texts), _made(sources), lost, simulated),
        by,
        simulated,
    )
    unmatched = published.keys() - {table.name for table in papers if table.published}
    return [
        f"the published figures for {name} match no table's rows and columns" for name in sorted(unmatched)
    ]


def _made(folders: Folders) -> dict[str, Path]:
    return {name: folder for name, folder in folders.items() if folder}


def _recognised(standing: Standing, data: Mapping[str, Path]) -> Recognised:
    said = read_table(Path(standing.scored[0].row["ref"])) if standing.scored else {}
    systems = {entry.name: load_alignments(Path(entry.row["hyp"]).parent, said) for entry in standing.scored}
    speakers, audio = speakers_of(data, standing.set), pooled_field(data, standing.set, "wav.scp")
    return Recognised(standing, said, systems, speakers or {}, audio)


def _words(sets: Sequence[Recognised], seen: set[str], code: str, dictionary: Path | None) -> Words:
    systems = [system for own in sets for system in own.systems.values()]
    unseen = {word for own in sets for words in own.references.values() for word in words} - seen
    wrong = wrong_words(systems)
    if code not in LANGUAGES:
        return Words(None, wrong & seen, unseen, dictionary=False)
    language = load_language(code)
    if language.lists_word_forms:  # Its analyser may guess, so only the list can tell.
        listed = wrong.intersection(own_lines(dictionary / "words.txt") if dictionary else ())
    else:
        listed = {word for word in wrong - seen if all(map(language.analyses, language.segments(word)))}
    consulted = bool(dictionary) or not language.lists_word_forms
    return Words(stems(systems, language.morphemes), wrong & seen | listed, unseen, consulted)


def _asked_for(
    tables: Mapping[str, Any], analyses: Mapping[str, Path], results: Sequence[Row], pairs: Sequence[Row]
) -> Iterator[Table]:
    for name, table in tables.items():
        yield chosen_table(name, results, pairs, **table)
    for analysis, folder in analyses.items():
        for name, (title, (header, *rows)) in read_json(folder / "tables.json").items():
            yield Table(f"{analysis}.{name}", title, header, rows, labels=0)
