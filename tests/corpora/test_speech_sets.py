import random
import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from pydantic import ValidationError

from morphgrid.corpora.records import Recording
from morphgrid.corpora.speech.gathering import gather
from morphgrid.corpora.speech.naming import Given, rename
from morphgrid.corpora.speech.seeded_split import Spoken, draw
from morphgrid.corpora.speech.survey import survey
from morphgrid.errors import UserError
from morphgrid.languages import load_language
from morphgrid.pipeline.data.speech_settings import Speech

SPLIT = {"dev": {"speakers": ["005"]}, "test": {"speakers": ["002"]}}


@pytest.fixture
def corpus(tmp_path, builders, spoken):
    return {"format": "folder", "path": builders.folder(tmp_path / "corpus", spoken), "split": SPLIT}


@pytest.mark.parametrize("seed", range(40))
def test_any_names_become_unique_safe_and_sorted_by_speaker(seed):
    rng = random.Random(seed)

    def name():
        return "".join(rng.choices("1_2-." if seed % 2 else "1_-./ 'я|\udcff", k=rng.choice([1, 2, 3, 300])))

    speakers = [None, *(name() for _ in range(6))]
    given = [Given(rng.choice("ab"), rng.choice("xy"), name(), rng.choice(speakers)) for _ in range(50)]
    pairs = rename(given)
    assert len({key for key, _ in pairs}) == len(given)
    assert all(re.fullmatch(r"\w[\w.-]*", n) and len(n.encode()) < 240 for pair in pairs for n in pair)
    people = [(u.corpus, u.speaker or n) for n, u in enumerate(given)]
    renamed = [speaker for _, speaker in pairs]
    assert len(set(people)) == len(set(renamed)) == len(set(zip(people, renamed, strict=True)))
    for subset in "xy":
        ordered = [s for _, s in sorted(p for p, u in zip(pairs, given, strict=True) if u.subset == subset)]
        assert ordered == sorted(ordered)


def test_good_names_are_kept():
    given = [("анна-1", "анна"), ("A_1", "A"), ("a_1", "a")]
    assert rename([Given("c", "train", *names) for names in given]) == given


def test_ids_that_sort_unlike_their_speakers_take_them_as_a_prefix():
    given = [Given("c", "train", "1_2", "1"), Given("c", "train", "13_1", "13")]
    assert rename(given) == [("1-1_2", "1"), ("13-13_1", "13")]


@pytest.mark.parametrize("speakers", [0, 1, 2, 3, 9, 100])
@pytest.mark.parametrize("sentences", [30, 100_000])
def test_a_drawn_split_shares_no_sentence_and_no_speaker_if_there_are_three(speakers, sentences):
    rng = random.Random(speakers)
    spoken = [
        Spoken(str(rng.randrange(speakers)) if speakers else None, str(rng.randrange(sentences)))
        for _ in range(600)
    ]
    sets = draw(spoken, ["dev", "test"], {}, 1)
    places = defaultdict(set)
    for (speaker, sentence, *_), subset in zip(spoken, sets, strict=True):
        for name in [f"sentence {sentence}", *[speaker] * (speakers >= 3)]:
            places[name] |= {subset} - {None}
    assert max(map(len, places.values())) == 1
    sizes = Counter(sets)
    assert min(sizes["dev"], sizes["test"], sizes["train"]) > 0
    if sentences > 30 and speakers != 3:
        assert sizes["train"] > 420 and sizes[None] < 6
    assert draw(spoken[::-1], ["dev", "test"], {}, 1) == sets[::-1]
    assert speakers == 3 or draw(spoken, ["dev", "test"], {}, 2) != sets


def conversations(*speakers):
    """Twenty recordings of ten segments. The speakers take turns, and {} is the recording's number."""
    return [
        Spoken(
            who and who.format(number), f"{number} {turn}" if turn else "да", Recording(Path(f"{number}.wav"))
        )
        for number in range(20)
        for turn, who in enumerate(speakers * (10 // len(speakers)))
    ]


def sets_of(field, spoken, sets):
    """The most sets that one speaker or recording is in."""
    pairs = {(getattr(u, field), subset) for u, subset in zip(spoken, sets, strict=True) if subset}
    return max(Counter(name for name, _ in pairs).values())


@pytest.mark.parametrize("speakers", [("a{}", "b{}"), (None,), ("reader",), ("a{}", None)])
def test_a_drawn_split_keeps_the_segments_of_a_recording_together(speakers):
    sets = draw(spoken := conversations(*speakers), ["dev", "test"], {}, 0)
    assert sets_of("recording", spoken, sets) == 1
    assert sets.count("dev") >= 18 and sets.count("test") >= 18
    assert draw(spoken[::-1], ["dev", "test"], {}, 0) == sets[::-1]


def test_an_interviewer_in_every_recording_leaves_the_speakers_apart():
    sets = draw(spoken := conversations("host", "guest{}"), ["dev", "test"], {}, 0)
    assert sets_of("speaker", spoken, sets) == 1
    assert sets.count("dev") == sets.count("test") == 20


def test_a_recording_that_is_left_out_whole_fills_no_held_out_set():
    unread = [Spoken(None, str(n), is_unread=True) for n in range(9)]
    assert draw(unread + conversations("a{}"), ["dev", "test"], {}, 0)[:9] == ["train"] * 9


def test_what_a_drawn_split_costs_is_listed(tmp_path, builders, spoken, prepared):
    everyone = [(f"{s}{key}", s, wav, text) for key, _, wav, text in spoken for s in "abc"]
    data = prepared({"format": "folder", "path": builders.folder(tmp_path / "c", everyone)})
    assert sorted(data.table("text").values()) == sorted(text for *_, text in spoken)
    assert len(data.listed("unused")) == 18
    assert "costs 18 of 27" in data.notes


def test_a_drawn_set_takes_no_sentence_of_another_corpus():
    spoken = [Spoken(None, str(n)) for n in range(50)]
    assert set(draw(spoken, ["dev", "test"], {u.sentence: "train" for u in spoken}, 0)) == {"train", None}


def test_a_subset_meets_all_its_conditions_and_the_rest_is_listed(corpus, prepared):
    split = {"train": {"last": "u3", "speakers": "001"}, "dev": {"ids": "[14]$"}, "test": {"first": "u8"}}
    data = prepared(corpus | {"split": split})
    assert [list(data.table("text", s)) for s in ("train", "dev", "test")] == [
        ["u0", "u3"],
        ["u1", "u4"],
        ["u8"],
    ]
    assert sorted(row[0] for row in data.listed("unused")) == ["u2", "u5", "u6", "u7"]


@pytest.mark.parametrize(
    ("test", "message"),
    [({"speakers": "2"}, "names the speaker 2"), ({"ids": "1"}, "u1 in both"), ({"ids": "x"}, "selects no")],
)
def test_a_mistaken_split_is_refused(corpus, prepared, test, message):
    with pytest.raises(UserError, match=message):
        prepared(corpus | {"split": SPLIT | {"test": test}})


def test_merged_corpora_keep_their_speakers_apart_and_fill_the_recipes_sets(corpus, prepared):
    second = corpus | {"split": {"test_news": {}}}
    data = prepared(corpus, second)
    assert Speech(corpora={"a": corpus, "b": second}).sets == ("dev", "test", "test_news")
    assert data.sets == ["dev", "test", "test_news", "train"]
    assert (len(data.table("text")), len(data.table("spk2utt"))) == (18, 6)
    originals = {row[0]: row[2:5] for row in data.listed("renamed")}
    assert set(originals) == set(data.table("text"))
    assert originals[min(data.table("text", "test_news"))] == ["c1", "u0", "001"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"split": {"test": {}}}, "a dev set and a test set"),
        ({"split": SPLIT | {"test_../x": {}}}, "a set is train"),
        ({"allow_commands": True}, "no use for this key"),
        ({"folder": "../other"}, "inside the data set"),
        ({"encoding": "klingon"}, "unknown encoding"),
        ({"format": "sidecar", "patterns": {"text": "no group"}}, "parentheses"),
        ({"split": {}, "folds": {"a": SPLIT, "b": SPLIT | {"test_b": {}}}}, "same sets"),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_recipe(corpus, settings, cause):
    with pytest.raises(ValidationError, match=cause):
        Speech(corpora={"a": corpus | settings})


def test_no_id_makes_a_path_and_a_repeated_one_is_left_out(corpus, prepared):
    root = corpus["path"]
    rows = [
        "id,audio,text,set",
        "../../x,u0,да,train",
        "/a b,u1,да,dev",
        "A,u2,да,test",
        "a,u3,да,test",
        "a,u4,да,test",
    ]
    (root / "a.csv").write_text("\n".join(rows), encoding="utf-8")
    data = prepared({"format": "table", "path": root}, most_left_out=0.4)
    assert sorted(p.relative_to(data.out).as_posix() for p in data.out.rglob("*.wav")) == [
        "dev/wav/_a_b.wav",
        "test/wav/A.wav",
        "test/wav/a+.wav",
        "train/wav/_._.._x.wav",
    ]
    assert data.causes == {"a": "its id is used twice"}


def test_damaged_rows_count_against_the_limit(corpus, prepared):
    rows = "audio,text,set\nu0,да,train\nu1,да,dev\nu2,да,test\nu3,да, нет,test"
    (corpus["path"] / "a.csv").write_text(rows, encoding="utf-8")
    with pytest.raises(UserError, match=r"3 usable utterances of 4(?s:.*)a\.csv:5"):
        prepared({"format": "table", "path": corpus["path"]}, most_left_out=0.2)


def test_the_survey_finds_in_one_pass_what_the_run_leaves_out(corpus, prepared):
    root = corpus["path"]
    (root / "001/u0.wav").write_bytes(b"")
    (root / "001/u3.txt").write_text("это № hello\ufffd", encoding="utf-8")
    (root / "005/u1.wav").unlink()
    (root / "002/u2.txt").unlink()
    (root / "002/u5.txt").write_text("Это наш камень!", encoding="utf-8")
    found = survey({"c": corpus | {"root": root, "split": SPLIT}}, load_language("ru"), 16000, 0.05, 0)
    assert [error.split()[0] for error in found.errors] == ["train", "dev", "test"]
    assert [list(item) for item in found.left_out] == prepared(corpus, most_left_out=0.7).listed("left_out")
    assert [item.id for item in found.left_out] == ["u0", "u3", "u1", "u2"]
    dev = found.sets["dev"]
    assert (dev.hours * 3600, dev.speakers, dev.sample_rates) == (0.5, {"005"}, {16000: 2})
    assert found.overlaps["train", "test"] == (0, 1, 0)
    assert set(found.unexpected_characters) == set("№helo\ufffd")
    with pytest.raises(UserError, match="train has 1 usable utterances of 3"):
        prepared(corpus, most_left_out=0.5)


def test_spellings_of_one_speakers_name_are_drawn_together():
    names = [f"{name}{n}" for name in ("anna", "ANNA") for n in range(20)]
    sets = draw([Spoken(name, name) for name in names], ["dev", "test"], {}, 0)
    assert sets[:20] == sets[20:]


def test_a_foreign_word_stays_in_the_reference_and_parts_the_lm_text(corpus):
    (corpus["path"] / "001/u0.txt").write_text("Мой новый iPhone 😀 сломался", encoding="utf-8")
    gathered = gather({"c": corpus | {"root": corpus["path"]}}, load_language("ru"), 0)
    (member,) = (member for member in gathered.sets["train"] if member.utterance.id == "u0")
    assert member.spelled == ["мой", "новый", "iphone", "сломался"]
    assert member.lm_stretches == [["мой", "новый"], ["сломался"]]
    assert any("iphone 1" in note for note in gathered.notes)
