"""Stage 2: pronunciations."""

from collections.abc import Iterator
from typing import Any

from morphgrid.engine.task import Source, Task
from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_json, read_table, write_lines
from morphgrid.languages import load_language
from morphgrid.lexicons.aligned import Entry, write_aligned
from morphgrid.lexicons.phones import phone_groups
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.pipeline import folders


class ChoosePhones(Task, folders.Phones):
    """Fix the phone set and the source of pronunciations. A user's lexicon is aligned to its letters here."""

    stage = 2

    language: str
    kind: str
    lexicon: Source | None = None
    data: folders.Speech | None = None
    """The transcripts that give the alphabet of a language without rules."""
    text: folders.Text | None = None
    """The text that gives the alphabet in place of `data`, if there is no acoustic model."""

    def run(self) -> None:
        language, supplied = load_language(self.language), dict[str, Any]()
        if self.lexicon:
            from morphgrid.lexicons.letter_alignment import align_lexicon
            from morphgrid.lexicons.supplied import read_lexicon

            supplied, left_out = read_lexicon(self.lexicon.path, language)
            write_aligned(self.path / "supplied.tsv", align_lexicon(supplied))
            write_lines(self.path / "left_out.txt", left_out)
        training = read_table(self.data.path / "train/text").values() if self.data else ()
        letters = [list(read_table(self.text.words))] if self.text else training
        groups = phone_groups(self.kind, language, supplied, letters)
        Pronouncer.create(self.path, self.kind, self.language, groups)
        if self.lexicon:
            sizes = f"{len(supplied):,} words, {len(groups) - 1} phones"
            self.notes.append(f"{sizes}; {len(left_out):,} other entries (left_out.txt)")


class MakeTrainingLang(Task, folders.Lang):
    """Write the lang directory for training.

    It has only the words of the transcripts, so that new LM text never retrains an acoustic model.
    """

    stage, cost = 2, 3

    phones: folders.Phones
    data: folders.Speech

    def run(self) -> None:
        from morphgrid.corpora.speech.prepared import training_spellings
        from morphgrid.lexicons.foreign import pronounce_transcribed
        from morphgrid.lexicons.spellings import count_spellings
        from morphgrid.units.lang import write_word_lang
        from morphgrid.units.phone_set import PhoneSet

        pronouncer = Pronouncer(self.phones.path)
        counts, spellings = count_spellings(training_spellings(self.data.path), pronouncer.language)
        # Words whose reading is uncertain are in `text`, but not among the spellings.
        words = sorted(set(counts).union(*read_table(self.data.path / "train/text").values()))
        entries = pronounce_transcribed(pronouncer, words, spellings)
        missing = [word for word in words if word not in entries]
        if 2 * len(missing) > len(words):
            examples = ", ".join(missing[:5])
            raise UserError(f"The lexicon lacks most words of the training transcripts: {examples}, ...")
        write_word_lang(self.path, PhoneSet(pronouncer.phones), entries, with_unknown=bool(missing))
        _note_missing(self, missing, "are trained as noise")


class PronounceText(Task, folders.Lexicon):
    """Write the pronunciations of an LM text's words."""

    stage, cost = 2, 4

    phones: folders.Phones
    text: folders.Text

    def run(self) -> None:
        missing = dict.fromkeys(line.partition(" ")[0] for line in own_lines(self.text.words))

        def entries() -> Iterator[Entry]:
            for entry in Pronouncer(self.phones.path).pronounce([*missing], read_json(self.text.spellings)):
                del missing[entry[0]]
                yield entry

        write_aligned(self.entries, entries())
        _note_missing(self, [*missing], "add no units")


class ListWordForms(Task, folders.WordForms):
    """List every word form that the language knows, once for all the units that use them."""

    stage, cost = 2, 5

    language: str

    def is_cached(self) -> bool:
        return True

    def run(self) -> None:
        write_lines(self.words, forms := sorted(set(load_language(self.language).word_forms())))
        self.notes.append(f"{len(forms):,} word forms")


class PronounceWordForms(Task, folders.Lexicon):
    stage, cost = 2, 60

    phones: folders.Phones
    forms: folders.WordForms

    def is_cached(self) -> bool:
        return Pronouncer(self.phones.path).kind != "supplied"  # A user's lexicon stays in the experiment.

    def run(self) -> None:
        write_aligned(self.entries, Pronouncer(self.phones.path).pronounce(own_lines(self.forms.words)))


def _note_missing(task: Task, words: list[str], consequence: str) -> None:
    if words:
        write_lines(task.path / "missing.txt", words)
        task.notes.append(f"{len(words):,} words have no pronunciation and {consequence} (missing.txt)")
