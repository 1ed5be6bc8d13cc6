"""Recognising new recordings: a cell's own test-set tasks, run again on other audio in a scratch folder."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from morphgrid.corpora.speech import audio, backgrounds, datadir, levels, pauses
from morphgrid.engine.task import Task, with_needs
from morphgrid.errors import UserError
from morphgrid.experiment.finished import Finished
from morphgrid.experiment.given_scores import NewScores
from morphgrid.experiment.nbest import lists_behind, rows_of
from morphgrid.experiment.recorded import Replay, reading_given_files, upstream
from morphgrid.files import read_json, read_table
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.ctc_posteriors import Posteriors
from morphgrid.pipeline.decoding.first_pass import Greedy, Recognise, Texts
from morphgrid.pipeline.rescoring.lists import RankLists
from morphgrid.pipeline.rescoring.scores import ReadScores
from morphgrid.rescoring.combination import confidences, posteriors
from morphgrid.rescoring.nbest import NBest
from morphgrid.units.phone_set import PhoneSet


class Word(NamedTuple):
    text: str
    start: float
    seconds: float
    confidence: float


class Piece(NamedTuple):
    recording: int
    start: float
    seconds: float


class Transcription:
    """Recognises new recordings with one cell. `notes` holds remarks to show the user.

    `scores` has a file for each rescoring of the kind `scores`. The default cell is the best on dev that can
    recognise new recordings. A cell that needs the user's scores qualifies only if `scores` is not None.
    """

    def __init__(
        self,
        finished: Finished,
        cell: str | None,
        recordings: Sequence[Path],
        scratch: Path,
        scores: Mapping[str, Path] | None = None,
    ) -> None:
        finished.require_speech(audio=True)
        self._finished, self._subset, self.notes = finished, finished.subset, list[str]()
        self._cell = self._chosen(cell, with_scores=scores is not None)
        self._last = finished.hypotheses(self._cell)
        self._scores = NewScores(self._cell, self._last, self._subset, scores or {})
        self._scratch, self._recordings = scratch, recordings
        self._pieces = self._prepare(recordings)
        self._make = Replay(finished.store, self._subset, scratch / "data", self._subset, scratch).make
        self.notes += (
            f"{path}: it has no speech, only silence or a steady sound."
            for number, path in enumerate(recordings)
            if all(piece.recording != number for piece in self._pieces.values())
        )

    def _chosen(self, named: str | None, with_scores: bool) -> str:
        finished = self._finished

        def needing_files(cell: str, *, but_scores: bool = with_scores) -> list[Task]:
            tasks = reading_given_files(finished.tasks(cell))
            return [task for task in tasks if not (but_scores and isinstance(task, ReadScores))]

        cell = finished.chosen(named or finished.best(lambda cell: not needing_files(cell)))
        if tasks := needing_files(cell, but_scores=True):
            what = "decodes scores" if isinstance(tasks[0], Posteriors) else "takes hypotheses"
            raise UserError(
                f"{cell} {what} that were computed elsewhere, so it cannot recognise new recordings. "
                f"Add them to the recipe as a test set, with their {what.split()[1]}."
            )
        if not named and cell != finished.ranking[0]:
            self.notes.append(f"{finished.ranking[0]} is best on dev, but needs your files. This is {cell}.")
        return cell

    @cached_property
    def _words(self) -> dict[str, list[str]]:
        self._scores.require_all()
        return read_table(folders.Hypotheses(self._make(self._last)).words) if self._pieces else {}

    def rows_to_score(self, names: Sequence[str]) -> Iterator[dict[str, Any]]:
        """Yield the hypotheses that need the user's scores, each with its place in a recording."""
        for lists in self._scores.lists():
            for row in rows_of(folders.Lists(self._make(lists))) if self._pieces else ():
                number, start, seconds = self._pieces[row["utterance"]]
                place = {"recording": names[number], "start": round(start, 3), "seconds": round(seconds, 3)}
                yield {"utterance": row["utterance"], **place, **row}

    def words(self) -> list[list[str]]:
        """Return each recording's words."""
        found: list[list[str]] = [[] for _ in self._recordings]
        for name, piece in self._pieces.items():
            found[piece.recording] += self._words.get(name, [])
        return found

    def timed_words(self) -> list[list[Word]]:
        """Return each recording's words, with their times and confidences."""
        found: list[list[Word]] = [[] for _ in self._recordings]
        first, last = self._aligner()
        if not self._words:
            return found
        systems = []
        for lists in lists_behind(self._last, self._finished.study.decoding.nbest):
            self._make(lists)
            systems.append(posteriors(NBest.load(lists.nbest), read_json(lists.weights), _sharpness(lists)))
        stored = read_json(self._last.confidences) if isinstance(self._last, Greedy) else {}
        lexicon, phones = {}, PhoneSet([])
        if first.aligns_phones:
            pronouncer = Pronouncer(upstream(last, folders.Phones).path)
            lexicon = dict(pronouncer.pronounce(sorted(set(chain(*self._words.values())))))
            phones = PhoneSet(pronouncer.phones)
        rate = self._finished.study.features.sample_rate
        aligned = first.align(
            Texts(self._words, lexicon, phones, rate, True, self._make, self._scratch / "times")
        )
        times = {name: [(start, end - start) for start, end, _ in ali.words] for name, ali in aligned.items()}
        for name, words in self._words.items():
            piece = self._pieces[name]
            scores = stored.get(name) or confidences(
                words, [system[name] for system in systems if name in system]
            )
            if words and name not in times:
                share = piece.seconds / len(words)
                times[name] = [(number * share, share) for number in range(len(words))]
                self.notes.append(
                    f"{self._recordings[piece.recording]}: the words from {piece.start:.2f} to "
                    f"{piece.start + piece.seconds:.2f} s cannot be aligned, so they share that time evenly."
                )
            for word, (start, seconds), confidence in zip(words, times.get(name, ()), scores, strict=True):
                found[piece.recording].append(Word(word, piece.start + start, seconds, confidence))
        return found

    def _aligner(self) -> tuple[Recognise, Task]:
        """Return the first pass that aligns the words, and the last task of its cell.

        A cell without an acoustic model, such as Whisper, uses the first pass of the best cell that has one.
        """
        finished, last = self._finished, self._last
        if not finished.first_pass(self._cell):
            other = finished.best(
                lambda cell: (
                    (task := finished.first_pass(cell)) and not reading_given_files(with_needs([task]))
                )
            )
            if not other:
                raise UserError(
                    f"{self._cell} gives no times of words, and there is no acoustic model to align them."
                )
            last = finished.hypotheses(finished.chosen(other))
        return upstream(last, Recognise, self._subset), last

    def _prepare(self, recordings: Sequence[Path]) -> dict[str, Piece]:
        """Cut the recordings at pauses, write the pieces as a Kaldi data directory, and return them by id.

        Each recording counts as one speaker, or as several if its background noise changes.
        """
        folder, rate = self._scratch / "data" / self._subset, self._finished.study.features.sample_rate
        folder.mkdir(parents=True)
        pieces, entries, errors = {}, [], []
        for number, path in enumerate(recordings):
            try:
                samples = levels.levelled(audio.read(path, rate), rate)
            except UserError as error:
                errors.append(str(error))
                continue
            spans = pauses.speech_pieces(samples, rate)
            groups = backgrounds.background_groups(samples, spans, rate)
            for index, ((first, end), group) in enumerate(zip(spans, groups, strict=True)):
                speaker = f"{number:07}-{group:02}"
                name = f"{speaker}-{index:06}"
                audio.write(folder / f"{name}.wav", samples[first:end], rate)
                pieces[name] = Piece(number, first / rate, (end - first) / rate)
                entries.append(datadir.Entry(name, speaker, [], pieces[name].seconds, f"{folder / name}.wav"))
        if errors:
            raise UserError("\n".join(errors))
        if entries:
            datadir.write_data_directory(folder, entries, "wav.scp")
        return pieces


def _sharpness(lists: folders.Lists) -> float:
    """Return the scale that turns N-best costs into posteriors: the one tuned on dev, or else 1."""
    if isinstance(lists, RankLists) and lists.smooth and isinstance(lists.dev, RankLists):
        return float(read_json(lists.dev.sharpness))
    return 1.0
