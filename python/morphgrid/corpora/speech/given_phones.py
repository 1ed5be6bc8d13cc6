"""A corpus's own phone transcriptions, in Kaldi's forms."""

from collections.abc import Sequence
from pathlib import Path

from morphgrid.corpora.speech.gathering import Member
from morphgrid.files import write_lines, write_table
from morphgrid.languages.base import Language


def write_given_phones(folder: Path, members: Sequence[Member], language: Language) -> list[str]:
    """text.phones; and lexicon.txt, from the utterances whose phones | or # divides into their words."""
    texts, entries, divided = {}, set[str](), 0
    for member in members:
        words = [
            part.split() for part in member.utterance.phones.replace("#", "|").split("|") if part.strip()
        ]
        if words:
            texts[member.id] = [phone for word in words for phone in word]
        if len(words) == len(member.spelled):
            divided += 1
            pairs = zip(member.spelled, words, strict=True)
            entries.update(" ".join([language.plain(word), *phones]) for word, phones in pairs)
    if not texts:
        return []
    write_table(folder / "text.phones", texts)
    if entries:
        write_lines(folder / "lexicon.txt", sorted(entries))
    return [
        f"{len(texts)} training utterances have phones (text.phones), {divided} word by word (lexicon.txt)"
    ]
