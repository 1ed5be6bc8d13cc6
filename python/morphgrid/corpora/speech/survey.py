"""Finding everything that preparing the speech corpora would find, without writing anything."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple
from unicodedata import category

from morphgrid.corpora.leaks import parts
from morphgrid.corpora.records import LeftOut, Recording, Settings
from morphgrid.corpora.speech.checking import Measured, corpus_errors, excess, measure, total_errors
from morphgrid.corpora.speech.gathering import Gathered, Member, gather
from morphgrid.corpora.speech.origins import was_renamed
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.languages.base import STRESS, Language


@dataclass(frozen=True)
class SetSurvey:
    seconds: dict[str, float]
    """The length of each usable utterance."""
    speakers: set[str]
    """The speakers that the corpus names."""
    sample_rates: Counter[int]
    transcripts: dict[str, list[str]]
    """The plain words of each usable utterance."""
    sentences: list[list[str]]
    recordings: set[Recording]
    """The long recordings of which the set has segments."""

    @property
    def hours(self) -> float:
        return sum(self.seconds.values()) / 3600


class Overlap(NamedTuple):
    speakers: int
    sentences: int
    recordings: int


@dataclass(frozen=True)
class Survey:
    errors: list[str]
    """What would stop the run."""
    left_out: list[LeftOut]
    used: list[Member]
    gathered: Gathered
    sets: dict[str, SetSurvey]
    overlaps: dict[tuple[str, str], Overlap]
    unexpected_characters: Counter[str]
    """The characters of the transcripts that are neither the language's letters nor punctuation."""

    def transcripts(self) -> Transcripts:
        """Return the transcripts that preparing the corpora would give."""
        return Transcripts(
            {name: subset.transcripts for name, subset in sorted(self.sets.items())},
            [words for name, subset in self.sets.items() if name != "train" for words in subset.sentences],
            {m.id: (m.utterance.id, m.utterance.speaker or "") for m in self.used if was_renamed(m)},
            [item.id for item in (*self.left_out, *self.gathered.unused)],
        )


def survey(
    corpora: Mapping[str, Settings],
    language: Language,
    sample_rate: int,
    most_left_out: float,
    seed: int,
    *,
    trains: bool = True,
) -> Survey:
    """Read the corpora and decode every recording. Each corpus's settings include `root`, its folder.

    If `trains` is false, no model is trained, so the training set may be empty.
    """
    gathered = gather(corpora, language, seed)
    errors, sets, left_out = list(corpus_errors(gathered, most_left_out)), {}, list[LeftOut]()
    characters, used = Counter[str](), list[Member]()
    for name, members in gathered.sets.items():
        if name == "train" and not members and not trains:
            continue
        usable, lost = measure(members, sample_rate)
        left_out += lost
        used += (item.member for item in usable)
        sets[name] = _describe(usable, language)
        if members or not gathered.errors:
            errors += excess(name, len(usable), lost, most_left_out)
        for member in members:
            characters.update(member.text)
    errors = errors or list(total_errors(gathered, len(used), left_out, most_left_out))
    overlaps = {(a, b): _overlap(sets[a], sets[b]) for a, b in combinations(sets, 2)}
    unexpected = Counter({c: n for c, n in characters.items() if not _is_expected(c, language)})
    return Survey(errors, gathered.unplaced + left_out, used, gathered, sets, overlaps, unexpected)


def _describe(usable: Sequence[Measured], language: Language) -> SetSurvey:
    return SetSurvey(
        {item.member.id: item.seconds for item in usable},
        {item.member.speaker for item in usable if item.member.utterance.speaker},
        Counter(item.source_rate for item in usable if item.source_rate),
        {item.member.id: list(map(language.plain, item.member.spelled)) for item in usable},
        [words for item in usable for words in parts(item.member.text, language)],
        {recording for item in usable if (recording := item.member.utterance.cut_from)},
    )


def _overlap(a: SetSurvey, b: SetSurvey) -> Overlap:
    sentences = set(map(tuple, a.transcripts.values())) & set(map(tuple, b.transcripts.values()))
    return Overlap(len(a.speakers & b.speakers), len(sentences), len(a.recordings & b.recordings))


def _is_expected(character: str, language: Language) -> bool:
    # Without a known alphabet, any letter is expected.
    is_known = not language.alphabet or language.plain(character.lower()) in language.alphabet
    is_letter = category(character)[0] in "LM" and is_known
    return is_letter or character in f" +{STRESS}" or category(character).startswith("P")
