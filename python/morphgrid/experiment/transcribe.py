"""Recognising new recordings: a cell's own test-set tasks, run again on other audio in a scratch folder."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from morphgrid.corpora.speech import audio, backgrounds, datadir, levels, pauses
from morphgrid.errors import UserError
from morphgrid.experiment.finished import Finished
from morphgrid.experiment.nbest import lists_behind
from morphgrid.experiment.recorded import Replay, upstream
from morphgrid.files import read_json, read_table
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.first_pass import Greedy, Recognise, Texts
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
    def __init__(self, finished: Finished, cell: str, recordings: Sequence[Path], scratch: Path) -> None:
        finished.require_speech(audio=True)
        self._finished, self._subset, self._last = finished, finished.subset, finished.hypotheses(cell)
        if finished.reads_given_files(cell):
            raise UserError(
                f"{cell} decodes scores that were computed elsewhere, so it cannot hear new recordings. "
                "Add them to the recipe as a test set, with their scores."
            )
        self._scratch, self._recordings = scratch, recordings
        self._pieces = self._prepare(recordings)
        self._make = Replay(finished.store, self._subset, scratch / "data", self._subset, scratch).make
        self._words = read_table(folders.Hypotheses(self._make(self._last)).words) if self._pieces else {}
        self.notes = [
            f"{path}: it has no speech, only silence or a steady sound."
            for number, path in enumerate(recordings)
            if all(piece.recording != number for piece in self._pieces.values())
        ]

    def words(self) -> list[list[str]]:
        """Return each recording's words."""
        found: list[list[str]] = [[] for _ in self._recordings]
        for name, piece in self._pieces.items():
            found[piece.recording] += self._words.get(name, [])
        return found

    def timed_words(self) -> list[list[Word]]:
        """Return each recording's words, with their times and confidences."""
        found: list[list[Word]] = [[] for _ in self._recordings]
        if not self._words:
            return found
        systems = []
        for lists in lists_behind(self._last, self._finished.study.decoding.nbest):
            self._make(lists)
            systems.append(posteriors(NBest.load(lists.nbest), read_json(lists.weights), 1.0))
        given = read_json(self._last.confidences) if isinstance(self._last, Greedy) else {}
        first, lexicon, phones = upstream(self._last, Recognise, self._subset), {}, PhoneSet([])
        if first.aligns_phones:
            pronouncer = Pronouncer(upstream(self._last, folders.Phones).path)
            lexicon = dict(pronouncer.pronounce(sorted(set(chain(*self._words.values())))))
            phones = PhoneSet(pronouncer.phones)
        rate = self._finished.study.features.sample_rate
        aligned = first.align(
            Texts(self._words, lexicon, phones, rate, True, self._make, self._scratch / "times")
        )
        times = {name: [(start, end - start) for start, end, _ in own.words] for name, own in aligned.items()}
        for name, words in self._words.items():
            piece = self._pieces[name]
            sure = given.get(name) or confidences(words, [system[name] for system in systems])
            if words and name not in times:
                share = piece.seconds / len(words)
                times[name] = [(number * share, share) for number in range(len(words))]
                self.notes.append(
                    f"{self._recordings[piece.recording]}: the words from {piece.start:.2f} to "
                    f"{piece.start + piece.seconds:.2f} s cannot be aligned, so they share that time evenly."
                )
            for word, (start, seconds), confidence in zip(words, times.get(name, ()), sure, strict=True):
                found[piece.recording].append(Word(word, piece.start + start, seconds, confidence))
        return found

    def _prepare(self, recordings: Sequence[Path]) -> dict[str, Piece]:
        """Write a data directory of the pieces. Each recording is a speaker, or one for each background."""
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
