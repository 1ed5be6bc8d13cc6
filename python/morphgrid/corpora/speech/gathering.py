"""Reading speech corpora, and splitting, merging and naming their utterances, without opening any audio."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from morphgrid.corpora.formats import read_speech
from morphgrid.corpora.records import LeftOut, Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech import drawn_folds, seeded_split, subsets
from morphgrid.corpora.speech.marks import Mark, without_marks
from morphgrid.corpora.speech.naming import Given, rename
from morphgrid.errors import UserError
from morphgrid.languages import garbled
from morphgrid.languages.base import TOO_LONG, Language
from morphgrid.languages.unsure import Unsure, sure_stretches


class Member(NamedTuple):
    """An utterance of a set, under the names that Kaldi sees."""

    id: str
    speaker: str
    corpus: str
    utterance: Utterance
    stretches: list[list[str]]
    """Its words with their stress marks, split wherever a mark stands for unknown words."""
    marks: list[Mark]
    text: str
    """Its transcript as written, without the transcriber's marks."""

    @property
    def spelled(self) -> list[str]:
        """All its words, with their stress marks and optional diacritics."""
        return [word for stretch in self.stretches for word in stretch]

    @property
    def lm_stretches(self) -> list[list[str]]:
        """The runs of its words that a language model may learn, which end at each unsure word."""
        return [run for stretch in self.stretches for run in sure_stretches(stretch)]


@dataclass
class Gathered:
    """The sets that `gather` made, with everything that it has to tell the user."""

    sets: dict[str, list[Member]]
    """Train, dev, then the test sets. A member whose utterance has a fault is there only to be counted."""
    corpora: dict[str, SpeechCorpus] = field(default_factory=dict)
    unused: list[LeftOut] = field(default_factory=list)
    """The utterances that have no fault but are in no set."""
    marks: Counter[Mark] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @property
    def unplaced(self) -> list[LeftOut]:
        """The lines of all corpora that were too damaged to be put in a set."""
        return [item for corpus in self.corpora.values() for item in corpus.left_out]


def gather(corpora: Mapping[str, Settings], language: Language, seed: int) -> Gathered:
    """Read the corpora, and split them into named sets.

    Each corpus's settings give its folder as `root`. With `fold: [2, 5]`, its train, dev and test sets are
    pooled, and the second of five folds is drawn from them.
    """
    result = Gathered({name: [] for name in subsets.set_names(map(subsets.filled, corpora.values()))})
    placed: list[tuple[str, Member]] = []
    to_draw: list[tuple[str, list[Member], list[str]]] = []
    to_fold: dict[str, list[Member]] = {}
    for name, settings in corpora.items():
        try:
            corpus = read_speech(settings["format"], settings["root"], language.encodings, settings)
            corpus.utterances = _mark_garbled(corpus.utterances, language, settings["root"])
        except UserError as error:
            result.errors.append(f"{name}: {error}")
            continue
        try:
            sets, lacking = _sets(corpus.utterances, settings.get("split", {}), "fold" in settings)
        except UserError as error:
            # The run will stop, but a survey still looks for the corpus's other faults.
            result.errors += (f"{name}: {line}" for line in str(error).splitlines())
            sets, lacking = ["train" for _ in corpus.utterances], []
        result.corpora[name] = corpus
        result.notes += (f"{name}: {note}" for note in corpus.notes)
        prefix = f"{name}: " if len(corpora) > 1 else ""
        corpus.left_out = [item._replace(origin=prefix + item.origin) for item in corpus.left_out]
        seen, pool = set[object](), []
        for read, subset in zip(corpus.utterances, sets, strict=True):
            utterance = replace(read, origin=prefix + read.origin)
            if subset is None:
                result.unused.append(LeftOut(utterance.id, utterance.origin, "the split puts it in no set"))
                continue
            member = _member(name, utterance, language, settings.get("noise_marks", ()), seen)
            if "fold" in settings and subset in subsets.USUAL_SETS:
                to_fold.setdefault(name, []).append(member)
            elif lacking and subset == "train":
                pool.append(member)
            else:
                placed.append((subset, member))
        if pool:
            to_draw.append((name, pool, lacking))
    for name, pool in to_fold.items():
        placed += _draw_fold(name, pool, corpora[name]["fold"], language, seed, result)
    for name, pool, lacking in to_draw:
        placed += _draw(name, pool, lacking, placed, language, seed, result)
    if to_fold:
        placed = _apart_across_corpora(placed, to_fold, language, result)

    placed = _drop_unscorable(placed, result)

    result.notes += _unsure_words(member for _, member in placed)

    usable = [n for n, (_, member) in enumerate(placed) if not member.utterance.fault]
    given = [Given(m.corpus, s, m.id, m.utterance.speaker) for s, m in map(placed.__getitem__, usable)]
    names = dict(zip(usable, rename(given), strict=True))
    for n, (subset, member) in enumerate(placed):
        key, speaker = names.get(n, member[:2])
        result.sets[subset].append(member._replace(id=key, speaker=speaker))
    return result


def _mark_garbled(utterances: list[Utterance], language: Language, root: Path) -> list[Utterance]:
    found = garbled.judged((utterance.text for utterance in utterances), language, root)
    judged, cause = zip(utterances, found, strict=True), f"its transcript is {garbled.CAUSE}"
    return [replace(u, fault=u.fault or cause) if bad else u for u, (_, bad) in judged]


def _sets(
    utterances: list[Utterance], split: subsets.Split, is_folded: bool
) -> tuple[list[str | None], list[str]]:
    """Return each utterance's set, and the names of the sets that must still be drawn from train."""
    if split:
        return subsets.assign(utterances, split), []
    given = [utterance.subset or "train" for utterance in utterances]
    if not set(given) & set(subsets.USUAL_SETS):
        if is_folded:
            return ["train" for _ in given], []
        raise UserError(
            f"its sets are called {', '.join(sorted(set(given))[:9])}. Choose among them in `split`, as in "
            f"`test: {{set: {given[0]}}}`."
        )
    lacking = [name for name in ("dev", "test") if name not in given]
    return [name if name in subsets.USUAL_SETS else None for name in given], lacking


def _member(
    corpus: str, utterance: Utterance, language: Language, noises: Collection[str], seen: set[object]
) -> Member:
    """Normalise an utterance's transcript, and record any fault. `seen` collects ids and recordings."""
    stretches, source = [], utterance.audio or utterance.features
    texts, marks = without_marks(language.replaced(utterance.text), noises)
    try:
        if utterance.fault:
            raise UserError(utterance.fault)
        if (utterance.subset, utterance.id) in seen:
            raise UserError("its id is used twice")
        if source in seen:
            raise UserError("its recording is used twice")
        seen.update([(utterance.subset, utterance.id), source])
        stretches = list(filter(None, map(language.transcript, texts)))
        if not stretches and not marks:
            raise UserError("its transcript is empty")
        if any(language.is_overlong(word) for words in stretches for word in words):
            raise UserError(f"its transcript has a {TOO_LONG}")
    except UserError as error:
        utterance = replace(utterance, fault=str(error))
    speaker = utterance.speaker or utterance.id
    return Member(utterance.id, speaker, corpus, utterance, stretches, marks, " ".join(texts))


def _drop_unscorable(placed: list[tuple[str, Member]], result: Gathered) -> list[tuple[str, Member]]:
    """Drop the utterances that transcribers' marks make unusable, and count the marks in `result`.

    In training, a mark that stands for unknown words is treated as a pause. In a set that is scored, anything
    recognised there would count as an error, so the utterance is dropped.
    """
    kept, unscored = [], 0
    for subset, member in placed:
        utterance, cause = member.utterance, None
        if member.marks and not utterance.fault:
            result.marks.update(member.marks)
            unknown = next((mark.text for mark in member.marks if mark.is_speech), None)
            if not member.stretches:
                cause = "its transcript holds only marks"
            elif unknown and subset != "train":
                cause = f"{unknown} may stand for words, so it cannot be scored in {subset}"
                unscored += 1
        if cause:
            result.unused.append(LeftOut(utterance.id, utterance.origin, cause))
        else:
            kept.append((subset, member))
    if result.marks:
        commonest = ", ".join(f"{mark.text} {count:,}" for mark, count in result.marks.most_common(5))
        result.notes.append(f"{result.marks.total():,} marks are not counted as words: {commonest}")
    if unscored:
        result.notes.append(
            f"{unscored:,} dev or test utterances are not scored, since a mark in them may stand for words. "
            "To score them, name the mark in the corpus's `noise_marks`"
        )
    return kept


def _unsure_words(members: Iterable[Member]) -> list[str]:
    """Return a note about the words whose spoken form is not known for certain, if there are any."""
    words = Counter(word for member in members for word in member.spelled if isinstance(word, Unsure))
    if not words:
        return []
    commonest = ", ".join(f"{word} {count:,}" for word, count in words.most_common(5))
    return [
        f"{words.total():,} words are foreign, abbreviated or a guess at a number or sign: {commonest}. They "
        "are trained on and scored, but left out of LM text. The recipe's `replacements` can say how they "
        "were said"
    ]


def _draw(
    name: str,
    pool: list[Member],
    lacking: list[str],
    placed: list[tuple[str, Member]],
    language: Language,
    seed: int,
    result: Gathered,
) -> list[tuple[str, Member]]:
    """Draw the `lacking` sets from a corpus's training `pool`, and return its members with their sets."""
    spoken = [_spoken(member, language) for member in pool]
    owners = {_spoken(member, language).sentence: subset for subset, member in placed}
    drawn = list(zip(seeded_split.draw(spoken, lacking, owners, seed), pool, strict=True))
    kept = _drop_unassigned(drawn, result)
    is_apart = seeded_split.by_speaker(spoken, lacking)
    shared = "" if is_apart else "; too few speakers are named to keep them apart"
    result.notes.append(
        f"{name}: {' and '.join(lacking)} drawn with seed {seed}; keeping sentences apart costs "
        f"{len(pool) - len(kept)} of {len(pool)} utterances{shared}"
    )
    return kept


def _draw_fold(
    name: str, pool: list[Member], fold: Sequence[int], language: Language, seed: int, result: Gathered
) -> list[tuple[str, Member]]:
    """Draw one fold, given as [number, count], from `pool`, and return its members with their sets."""
    spoken, (number, count) = [_spoken(member, language) for member in pool], fold
    try:
        parts = drawn_folds.partition(spoken, count, seed)
    except UserError as error:
        result.errors.append(f"{name}: {error}")
        return [("train", member) for member in pool]
    sets = drawn_folds.fold_sets(spoken, parts, number - 1, seed)
    replaced = ", in place of its own split" * any(m.utterance.subset in ("dev", "test") for m in pool)
    facts = drawn_folds.describe(spoken, sets)
    result.notes.append(f"{name}: fold {number} of {count} drawn with seed {seed}{replaced}; {facts}")
    return _drop_unassigned(list(zip(sets, pool, strict=True)), result)


def _apart_across_corpora(
    placed: list[tuple[str, Member]], folded: Collection[str], language: Language, result: Gathered
) -> list[tuple[str, Member]]:
    """Drop utterances so that no sentence of a drawn fold is in two sets, even through another corpus.

    Such a sentence stays in test rather than dev, and in dev rather than training.
    """
    ranks = [{"train": 0, "dev": 1}.get(subset, 2) for subset, _ in placed]
    sentences = [_spoken(member, language).sentence for _, member in placed]
    highest, highest_drawn = Counter[str](), Counter[str]()
    for rank, sentence, (_, member) in zip(ranks, sentences, placed, strict=True):
        highest[sentence] = max(highest[sentence], rank)
        highest_drawn[sentence] = max(highest_drawn[sentence], rank * (member.corpus in folded))
    judged = [
        (
            subset if rank >= (highest if member.corpus in folded else highest_drawn)[sentence] else None,
            member,
        )
        for rank, sentence, (subset, member) in zip(ranks, sentences, placed, strict=True)
    ]
    kept = _drop_unassigned(judged, result)
    if lost := len(placed) - len(kept):
        result.notes.append(
            f"keeping sentences apart between corpora and given sets costs {lost:,} utterances"
        )
    return kept


def _spoken(member: Member, language: Language) -> seeded_split.Spoken:
    utterance = member.utterance
    sentence = language.plain(" ".join(member.spelled)) or f"{member.corpus} {utterance.origin}"
    return seeded_split.Spoken(utterance.speaker, sentence, utterance.cut_from, bool(utterance.stands_for))


def _drop_unassigned(
    drawn: Sequence[tuple[str | None, Member]], result: Gathered
) -> list[tuple[str, Member]]:
    """Return the members that have a set, and list the others as unused."""
    lost = (member.utterance for subset, member in drawn if subset is None)
    result.unused += (LeftOut(u.id, u.origin, "its sentence belongs to another set") for u in lost)
    return [(subset, member) for subset, member in drawn if subset]
