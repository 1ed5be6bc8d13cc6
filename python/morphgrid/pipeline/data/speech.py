"""Stage 1: speech corpora as Kaldi data directories."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from morphgrid.corpora.leaks import parts
from morphgrid.corpora.records import LeftOut
from morphgrid.corpora.speech import audio, checking, datadir, features, origins
from morphgrid.corpora.speech.decoding import Samples
from morphgrid.corpora.speech.gathering import Gathered, Member, gather
from morphgrid.engine.task import Source, Task, path_of
from morphgrid.errors import UserError
from morphgrid.files import write_lines, write_table
from morphgrid.languages import load_language
from morphgrid.languages.base import Language
from morphgrid.lexicons.given import write_given_phones
from morphgrid.pipeline import folders


class PrepareSpeech(Task, folders.Speech):
    """Write a data directory for each set, and the lists of what was left out or renamed."""

    stage, cost = 1, 3

    language: str
    corpora: Mapping[str, Any]
    """For each corpus, the settings of its reader, and its location under the key `files`."""
    sample_rate: int
    most_left_out: float
    seed: int
    replacements: Source | None = None
    trains: bool = True
    """Whether an acoustic model needs the training set. If not, it may be empty."""

    def run(self) -> None:
        language = load_language(self.language, path_of(self.replacements))
        roots = {name: folders.root(corpus["files"]) for name, corpus in self.corpora.items()}
        corpora = {name: corpus | {"root": roots[name]} for name, corpus in self.corpora.items()}
        gathered = gather(corpora, language, self.seed)
        _stop_for(checking.corpus_errors(gathered, self.most_left_out))
        self.notes += gathered.notes
        left_out, used = list[LeftOut](), list[Member]()
        for subset, members in gathered.sets.items():
            folder = self.path / subset
            if subset == "train" and not members and not self.trains:
                write_table(folder / "text.spelled", {})
                continue
            entries, kept, lost = _write_set(folder, members, language, self.sample_rate, self.most_left_out)
            usable = [kept[m.id] for m in members if m.id in kept and not m.utterance.fault]
            left_out += lost
            used += usable
            minutes = sum(entry.seconds for entry in entries) / 60
            speakers = len({entry.speaker for entry in entries})
            self.notes.append(
                f"{subset}: {len(entries)} utterances, {minutes:.0f} minutes, {speakers} speaker(s)"
            )
            if subset == "train":
                # Stress marks and dictionaries are kept for the training set only, since those of dev and
                # test must not help recognition. A transcript gets a row for each stretch that an LM may
                # learn, so that no n-gram spans a word that was left out.
                rows = {f"{m.id}#{n}" if n else m.id: s for m in usable for n, s in enumerate(m.lm_stretches)}
                write_table(folder / "text.spelled", rows)
                words = {word for entry in entries for word in entry.words}
                spellings = {word for corpus in gathered.corpora.values() for word in corpus.spellings}
                write_lines(folder / "spellings", sorted(s for s in spellings if language.plain(s) in words))
                # Skip utterances with untranscribed words, whose phones have no letters to be aligned to.
                whole = (
                    m for m in usable if m.utterance.phones and not any(mark.is_speech for mark in m.marks)
                )
                given = {m.id: (list(map(language.plain, m.spelled)), m.utterance.phones) for m in whole}
                self.notes += write_given_phones(folder, given)
            else:
                inner = {" ".join(words) for member in usable for words in parts(member.text, language)}
                write_lines(folder / "sentences", sorted(inner))
        _stop_for(checking.total_errors(gathered, len(used), left_out, self.most_left_out))
        origins.write_origins(self.path, used, roots)
        self.notes += _write_lists(self.path, gathered, used, gathered.unplaced + left_out)


def _stop_for(errors: Iterable[str]) -> None:
    if message := "\n".join(errors):
        raise UserError(message)


def _write_set(
    folder: Path, members: Sequence[Member], language: Language, sample_rate: int, most_left_out: float
) -> tuple[list[datadir.Entry], dict[str, Member], list[LeftOut]]:
    """Write a set's data directory. Return its entries, the members kept by id, and those left out."""
    folder.mkdir()
    locations, names = dict[str, str](), set[str]()

    def keep(member: Member, samples: Samples) -> None:
        name = member.id
        while name.casefold() in names:  # Some file systems take A1.wav and a1.wav for one file.
            name += "+"
        names.add(name.casefold())
        (folder / "wav").mkdir(exist_ok=True)
        audio.write(path := folder / "wav" / f"{name}.wav", samples, sample_rate)
        locations[member.id] = str(path)

    usable, lost = checking.measure(members, sample_rate, keep)
    _stop_for(checking.excess(folder.name, len(usable), lost, most_left_out))
    stored = {member.id: member.utterance.features for member, _, _ in usable if member.utterance.features}
    locations |= features.copy_features(stored, folder) if stored else {}
    entries = [
        datadir.Entry(m.id, m.speaker, list(map(language.plain, m.spelled)), seconds, locations[m.id])
        for m, seconds, _ in usable
    ]
    datadir.write_data_directory(folder, entries, "feats.scp" if stored else "wav.scp")
    return entries, {member.id: member for member, _, _ in usable}, lost


def _write_lists(
    out: Path, gathered: Gathered, used: Sequence[Member], left_out: Sequence[LeftOut]
) -> list[str]:
    """Write left_out.tsv and every other list that has rows, and return a note for each list with rows."""
    renamed = [
        (m.id, m.speaker, m.corpus, m.utterance.id, m.utterance.speaker or "", m.utterance.origin)
        for m in used
        if origins.was_renamed(m)
    ]
    traits = {m.speaker: gathered.corpora[m.corpus].speakers.get(m.utterance.speaker or "") for m in used}
    speakers = [(name, t.get("sex", ""), t.get("age", "")) for name, t in sorted(traits.items()) if t]
    marks = [(m.text, "words" if m.is_speech else "noise", str(n)) for m, n in gathered.marks.most_common()]
    lists: list[tuple[str, str, Sequence[Sequence[str]], str]] = [
        ("left_out", "utterance origin cause", left_out, "utterances left out"),
        ("unused", "utterance origin cause", gathered.unused, "utterances in no set"),
        ("marks", "mark stands_for count", marks, "kinds of mark"),
        ("renamed", "utterance speaker corpus given_id given_speaker origin", renamed, "utterances renamed"),
        ("speakers", "speaker sex age", speakers, "speakers described"),
    ]
    for name, header, rows, _ in lists:
        if rows or name == "left_out":
            write_lines(out / f"{name}.tsv", ("\t".join(map(_cell, row)) for row in [header.split(), *rows]))
    return [f"{len(rows)} {what}, listed in data/{name}.tsv" for name, _, rows, what in lists if rows]


def _cell(text: str) -> str:
    """Escape tabs and line breaks, and the bytes of a file name that are not UTF-8."""
    return re.sub(r"[\t\n\r\ud800-\udfff]", lambda match: ascii(match[0])[1:-1], text)
