"""Word and phone times of an experiment's reference transcripts."""

from collections.abc import Mapping, Sequence
from contextlib import chdir
from pathlib import Path

from morphgrid.acoustics.alignment import Alignment
from morphgrid.acoustics.time_files import Placed
from morphgrid.corpora.speech.origins import read_origins, recording_names
from morphgrid.corpora.speech.prepared import listed, training_spellings
from morphgrid.engine.task import with_needs
from morphgrid.errors import UserError, nearest
from morphgrid.experiment.finished import Finished
from morphgrid.experiment.recorded import Replay, reading_given_files, upstream
from morphgrid.files import read_table
from morphgrid.languages.base import Pronunciation
from morphgrid.lexicons.aligned import read_aligned
from morphgrid.lexicons.foreign import pronounce_transcribed
from morphgrid.lexicons.guessed import guess
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.lexicons.spellings import count_spellings
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.first_pass import Recognise, Texts
from morphgrid.units.phone_set import PhoneSet

_EXAMPLES = 10


class References:
    """Aligns the reference transcripts of one set, or of all sets.

    `placed` holds the alignments, and `notes` names each utterance that could not be aligned. With folds, an
    utterance is aligned once, by the model of the first fold that has it in one of the requested sets.
    """

    def __init__(self, finished: Finished, cell: str | None, subset: str | None, scratch: Path) -> None:
        finished.require_speech()
        cell = finished.chosen(cell or finished.best(finished.first_pass))
        if not (first := finished.first_pass(cell)):
            raise UserError(f"{cell} has no acoustic model of this experiment, so it cannot align.")
        sets = ["train", *finished.study.sets]
        if subset is not None and subset not in sets:
            raise UserError(f"{finished.root} has no set '{subset}'. {nearest(subset, sets)}")
        if subset is None and reading_given_files(with_needs([first])):
            sets.remove("train")  # The user computed scores only for the sets that are recognised.
        self._finished, self._cell = finished, cell
        self.placed: list[Placed] = []
        self.notes: list[str] = []
        self.total = 0
        self._unknown = set[str]()
        self._seen = set[tuple[str, ...]]()
        self._owners: dict[str, tuple[str, ...]] = {}
        for fold in finished.folds:
            self._add_fold(fold, [subset] if subset else sets, scratch / fold)
        if self._unknown:
            examples = ", ".join(sorted(self._unknown)[:_EXAMPLES])
            self.notes.append(
                f"{len(self._unknown)} words cannot be pronounced with the model's phones, such as "
                f"{examples}. They are aligned as noise where the model has such a phone."
            )

    def _add_fold(self, fold: str, sets: Sequence[str], scratch: Path) -> None:
        folder = self._finished.data(fold)
        origins = read_origins(folder)
        if origins is None and not self._seen:
            self.notes.append(
                "An earlier release made this experiment, and did not record where segments lie in their "
                "recordings. So times count from the start of each utterance. "
                "Running the recipe again records it."
            )
        recordings = recording_names(origins or {})
        renamed = {row["utterance"]: row for row in listed(folder / "renamed.tsv")}
        earlier = frozenset(self._seen)
        for subset in sets:
            texts, identities = {}, {}
            for name, words in read_table(folder / subset / "text").items():
                # Folds may name one utterance differently.
                identities[name] = (renamed.get(name, {}).get("given_id", name), *words)
                if identities[name] not in earlier:
                    texts[name] = words
            self._seen.update(identities.values())
            self.total += len(texts)
            aligned = self._align(fold, subset, texts, scratch / subset)
            failed = [name for name in texts if name not in aligned]
            self.notes += (f"{name} ({subset}) cannot be aligned to its transcript." for name in failed)
            seconds, speakers = (read_table(folder / subset / file) for file in ("utt2dur", "utt2spk"))
            for name, alignment in aligned.items():
                if origins and (start := origins[name].start) is not None:
                    # Stage 1 gives an utterance without a speaker its own id as the speaker.
                    named = "" if speakers[name] == [name] else speakers[name][0]
                    speaker = renamed.get(name, {}).get("given_speaker", named)
                    recording, channel = recordings[name], (origins[name].channel or 0) + 1
                else:
                    # Folds may also give one name to different utterances.
                    is_free = self._owners.setdefault(name, identities[name]) == identities[name]
                    recording, channel, speaker, start = name if is_free else f"{fold}_{name}", 1, "", 0.0
                end = round(start + float(seconds[name][0]), 3)
                self.placed.append(Placed(recording, channel, speaker, alignment.shifted(start), end))

    def _align(
        self, fold: str, subset: str, texts: Mapping[str, Sequence[str]], scratch: Path
    ) -> dict[str, Alignment]:
        if not texts:
            return {}
        finished, data = self._finished, self._finished.data(fold)
        last = finished.hypotheses(self._cell, fold=fold)
        first = upstream(last, Recognise, finished.subset)
        lexicon, phones = dict[str, list[Pronunciation]](), PhoneSet([])
        if first.aligns_phones:
            lexicon, phones = self._pronounced(texts, upstream(last, folders.Phones).path, data)
        rate = finished.study.features.sample_rate
        make = Replay(finished.store, finished.subset, data, subset, scratch / "made").make
        with chdir(finished.root):  # The paths in wav.scp are relative to the experiment folder.
            return first.align(Texts(texts, lexicon, phones, rate, False, make, scratch))

    def _pronounced(
        self, texts: Mapping[str, Sequence[str]], folder: Path, data: Path
    ) -> tuple[dict[str, list[Pronunciation]], PhoneSet]:
        """Return a lexicon of the transcripts' words and its phones, and note the words that it lacks."""
        pronouncer = Pronouncer(folder)
        _, spellings = count_spellings(training_spellings(data), pronouncer.language)
        words = sorted({word for text in texts.values() for word in text})
        lexicon = pronounce_transcribed(pronouncer, words, spellings)
        if pronouncer.kind == "supplied" and (missing := [word for word in words if word not in lexicon]):
            lexicon |= guess(missing, list(read_aligned(folder / "supplied.tsv")), pronouncer.language)
        self._unknown |= set(words) - lexicon.keys()
        return lexicon, PhoneSet(pronouncer.phones)
