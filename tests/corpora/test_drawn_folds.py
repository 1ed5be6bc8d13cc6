import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
from pydantic import ValidationError

from morphgrid.corpora.records import Recording
from morphgrid.corpora.speech.drawn_folds import describe, fold_sets, partition
from morphgrid.corpora.speech.gathering import gather
from morphgrid.corpora.speech.seeded_split import Spoken
from morphgrid.errors import UserError
from morphgrid.languages import load_language
from morphgrid.pipeline.data.speech_settings import Speech

SETS = ("train", "dev", "test")


def drawn(spoken, count=5, seed=0):
    parts = partition(spoken, count, seed)
    return [fold_sets(spoken, parts, fold, seed) for fold in range(count)]


def shared(spoken, sets, field):
    """The pairs of sets that have a speaker, sentence or recording in common."""
    values = {name: set() for name in (*SETS, None)}
    for utterance, name in zip(spoken, sets, strict=True):
        values[name].add(getattr(utterance, field))
    return {(a, b) for a, b in combinations(SETS, 2) if values[a] & values[b] - {None}}


def own_sentences(speakers, each=30):
    return [Spoken(f"s{s}", f"{s} {n}") for s in range(speakers) for n in range(each)]


@pytest.mark.parametrize("seed", range(60))
def test_every_utterance_is_tested_once_and_no_fold_has_a_sentence_in_two_sets(seed):
    rng = random.Random(seed)
    count, people = rng.choice([2, 3, 5, 10]), rng.choice([0, 1, 2, 3, 6, 40])
    sentences, recordings = rng.choice([40, 300, 10**6]), rng.choice([0, 0, 1, 4, 50])
    spoken = [
        Spoken(
            str(int(people * rng.random() ** 2)) if people and rng.random() < 0.95 else None,
            str(rng.randrange(sentences)),
            Recording(Path(str(rng.randrange(recordings)))) if recordings else None,
        )
        for _ in range(300)
    ]
    folds = drawn(spoken, count, seed)
    assert all(places.count("test") == 1 for places in zip(*folds, strict=True))
    for sets in folds:
        sizes = Counter(sets)
        assert not shared(spoken, sets, "sentence")
        assert sizes["test"] and 0 < 2 * sizes["dev"] < sizes["train"]
        assert sizes["train"] >= 0.45 * len(spoken) * (count - 1) / count
        is_said = "speakers are not kept apart" in describe(spoken, sets)
        assert is_said == (("train", "test") in shared(spoken, sets, "speaker"))


@pytest.mark.parametrize("speakers", [5, 7, 40])
def test_enough_speakers_are_each_in_one_set_even_if_all_say_yes(speakers):
    spoken = own_sentences(speakers) + [Spoken(f"S{s}", "да") for s in range(speakers)]
    people = [u._replace(speaker=u.speaker.lower()) for u in spoken]
    for sets in drawn(spoken):
        assert not shared(people, sets, "speaker")
        assert sets.count(None) <= speakers
        assert "no test speaker is heard in training" in describe(spoken, sets)


@pytest.mark.parametrize("speakers", [1, 4])
def test_with_fewer_speakers_than_folds_sentences_are_dealt_evenly(speakers):
    spoken = own_sentences(speakers, 200 // speakers)
    for sets in drawn(spoken):
        assert Counter(sets) == {"train": 144, "dev": 16, "test": 40}
        assert f"training has {speakers} of test's {speakers}" in describe(spoken, sets)


def test_of_three_speakers_none_is_spent_on_dev():
    spoken = own_sentences(3)
    for sets in drawn(spoken, 3):
        assert shared(spoken, sets, "speaker") == {("train", "dev")}
        assert "dev shares speakers with training" in describe(spoken, sets)


def test_where_all_read_the_same_prompts_no_reading_is_lost():
    spoken = [Spoken(str(speaker), str(n)) for speaker in range(9) for n in range(100)]
    assert [Counter(sets) for sets in drawn(spoken)] == [{"train": 648, "dev": 72, "test": 180}] * 5


def test_a_recording_stays_whole_unless_one_interviewer_joins_them_all():
    def talks(asker):
        return [
            Spoken(f"guest {r}" if n else asker(r), f"{r} {n}", Recording(Path(str(r))))
            for r in range(20)
            for n in range(10)
        ]

    spoken = talks(lambda r: f"host {r}")
    assert not any(shared(spoken, sets, "recording") for sets in drawn(spoken))
    spoken = talks(lambda r: "host")
    folds = drawn(spoken)
    assert not any(shared(spoken, sets, "speaker") for sets in folds)
    assert all("segments of the same" in describe(spoken, sets) for sets in folds)


def test_folds_depend_on_the_seed_and_not_on_the_order():
    spoken = own_sentences(40, 3)
    assert drawn(spoken) == [sets[::-1] for sets in drawn(spoken[::-1])] != drawn(spoken, seed=1)


@pytest.mark.parametrize(("sentences", "count"), [(4, 5), (3, 2), (1, 2)])
def test_too_few_sentences_are_refused(sentences, count):
    with pytest.raises(UserError, match=f"{sentences} different sentences are too few for {count} folds"):
        drawn([Spoken(str(speaker), str(n)) for speaker in range(9) for n in range(sentences)], count)


def table(folder, numbers, subset=lambda n: "train"):
    """A corpus of one speaker whose sentence n is a word of n letters, twice."""
    folder.mkdir()
    rows = [f"u{n}.wav\t{'да' * n} нет\tanna\t{subset(n)}" for n in numbers]
    (folder / "all.tsv").write_text("\n".join(["audio\ttext\tspeaker\tset", *rows]), encoding="utf-8")
    for n in numbers:
        (folder / f"u{n}.wav").touch()
    return {"format": "table", "path": folder}


def gathered(speech):
    for fold in speech.folds:
        corpora = {name: own.settings(fold) | {"root": own.path} for name, own in speech.corpora.items()}
        found = gather(corpora, load_language("ru"), 0)
        assert not found.errors
        yield found


def test_no_other_corpus_trains_on_a_fold_s_sentences(tmp_path):
    corpora = {
        "one": table(tmp_path / "one", range(1, 31)),
        "two": table(tmp_path / "two", range(20, 45)),
        "more": table(tmp_path / "more", range(1, 49)) | {"split": {"train": {}}},
        "news": table(tmp_path / "news", [49]) | {"split": {"test_news": {}}},
    }
    speech, tested = Speech.parse({"corpora": corpora}).in_folds(3), Counter()
    assert speech.folds == ["1", "2", "3"] and speech.sets == ("dev", "test", "test_news")
    for found in gathered(speech):
        texts = [{member.text for member in found.sets[name]} for name in SETS]
        assert all(a and b and not a & b for a, b in combinations(texts, 2))
        assert "more" in {member.corpus for member in found.sets["train"]}
        assert len(found.sets["test_news"]) == 1
        tested.update((member.corpus, member.utterance.id) for member in found.sets["test"])
    assert list(tested.values()) == [1] * 55


@pytest.mark.parametrize(
    ("split", "pooled"),
    [({}, 20), ({"dev": {"ids": "u1$"}, "test": {"ids": "u2$"}, "train": {"ids": "u1."}}, 12)],
)
def test_the_sets_of_a_split_are_pooled_and_drawn_again(tmp_path, split, pooled):
    corpus = table(tmp_path / "c", range(1, 21), lambda n: SETS[n % 3]) | {"split": split, "folds": 4}
    folds = list(gathered(Speech.parse({"corpora": {"c": corpus}})))
    tested = [member.id for found in folds for member in found.sets["test"]]
    assert len(tested) == len(set(tested)) == pooled
    assert any("in place of its own split" in note for note in folds[0].notes)


@pytest.mark.parametrize(
    ("folds", "beside", "message"),
    [
        (1, {}, "from 2 to 100"),
        (True, {}, "from 2 to 100"),
        ([1, 2], {}, "from 2 to 100"),
        ({"a": {"tset": {}}}, {}, "a set is train"),
        (None, {"folds": 5}, "at the top of the recipe"),
    ],
)
def test_a_wrong_folds_key_gets_one_message(folds, beside, message):
    with pytest.raises(ValidationError, match=message) as caught:
        Speech.parse({"corpora": {"c": {"format": "table", "path": "c", "folds": folds}}} | beside)
    assert caught.value.error_count() == 1
