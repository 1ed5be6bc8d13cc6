"""A text gives the same whatever the size of the shards and blocks in which it is worked on."""

import random
from collections import Counter
from itertools import chain, pairwise

import numpy as np
import pytest

from morphgrid.corpora import normalizing, spelled_text
from morphgrid.corpora.selection import sample
from morphgrid.corpora.sorting import merged
from morphgrid.engine.task import Source
from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_json, read_table, write_json, write_lines
from morphgrid.ngram import stored
from morphgrid.ngram.corpus import Corpus
from morphgrid.pipeline import folders
from morphgrid.pipeline.data import simulation
from morphgrid.pipeline.data.text import Normalize, SelectText
from morphgrid.pipeline.rescoring.vocabulary import EstimateWordLm
from morphgrid.pipeline.tagging.tags import TagText


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def book(chance, hero, sentences):
    """Common words in two spellings, a hero throughout, and some words of each chapter's own."""

    def word(number):
        if (kind := chance.random()) < 0.08:
            return hero if kind < 0.04 else f"{hero[0]}{number // 30}{chance.choice('абвгджз')}"
        return f"{chance.choice('её')}{int(chance.paretovariate(0.3)) % 200}"

    return [" ".join(word(n) for _ in range(chance.choice([1, 2, 7, 12, 25]))) for n in range(sentences)]


def normalized(path, lines):
    folder = folders.Normalized(path)
    write_lines(folder.sentences, lines)
    write_json(folder.documents, [["a", len(lines) // 2], ["empty", 0], ["b", len(lines) - len(lines) // 2]])
    return folder


def selection(tmp_path, lines, prompts, **settings):
    data = folders.Speech(tmp_path / "data")
    write_lines(data.path / "test/text", [f"t{n} {line.replace('ё', 'е')}" for n, line in enumerate(prompts)])
    sources = {"books": normalized(tmp_path / "raw", lines)}
    return SelectText(language="ru", sources=sources, held_out=[data], **settings)


@pytest.mark.parametrize("seed", range(3))
def test_leaks_and_repeats_are_found_across_the_edges_of_blocks(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    before, source, after = (book(chance, hero, 900) for hero in ("анна", "борис", "вера"))
    prompts = chance.sample([line for line in source if line.count(" ") > 9], 40)
    endless = " ".join([*book(chance, "глеб", 40), prompts[0], *book(chance, "глеб", 40)])
    task = selection(tmp_path, [*before, *source, *after, endless, *before[:200]], prompts)
    task.make(tmp_path / "whole")
    monkeypatch.setattr(stored, "BLOCK", chance.randrange(300, 900))
    task.make(tmp_path / "blocks")
    assert contents(tmp_path / "blocks") == contents(tmp_path / "whole")
    text, summary = task.sentences.read_text(encoding="utf-8"), read_json(task.summary)
    assert not any(prompt.replace("ё", "е") in text for prompt in prompts)
    assert "глеб" in text and summary["source_sentences"] > 500 and summary["duplicates"] > 200


def test_a_text_without_leaks_is_its_distinct_sentences_in_every_file(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "BLOCK", 97)
    lines, expected = book(random.Random(0), "анна", 500), {}
    for line in lines:
        expected.setdefault(line.replace("ё", "е"), line)
    task = selection(tmp_path, lines, ["совсем другие слова"])
    task.make(tmp_path / "out")
    assert list(own_lines(task.sentences)) == list(expected)
    Corpus.from_sentences(map(str.split, expected)).save(tmp_path / "corpus")
    assert contents(task.corpus) == contents(tmp_path / "corpus")
    counts = {word: int(count) for word, (count,) in read_table(task.words).items()}
    assert counts == Counter(" ".join(expected).split())
    spelled = Counter(" ".join(expected.values()).split())
    assert read_json(task.spellings)["е1"] == {"е1": spelled["е1"], "ё1": spelled["ё1"]}


def test_a_sample_is_the_start_of_the_standard_shuffle():
    assert sample(range(90), [2] * 90, 41, 7) == sorted(random.Random(7).sample(range(90), 90)[:21])


def test_keys_that_are_merged_through_a_file_come_out_sorted_and_in_small_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "BLOCK", 50)
    keys = np.random.default_rng(0).integers(2**64, size=3000, dtype=np.uint64)
    keys[:4] = 0, 2**63, 2**63, 2**64 - 1
    runs = [np.sort(keys[start:end]) for start, end in pairwise([0, 0, 1, 700, 3000])]
    parts = list(merged(runs, len(keys), tmp_path))
    assert list(chain(*parts)) == sorted(keys) and max(map(len, parts)) < 300


def normalize(tmp_path, out):
    return Normalize(language="ru", location=Source(tmp_path / "books")).make(tmp_path / out)


def test_shards_of_any_size_give_the_same_sentences_and_the_same_account(tmp_path, monkeypatch):
    write_lines(
        tmp_path / "books/a.txt", [f"Он дал ей {'ещё ' * n}денег. Она сказала merci." for n in range(40)]
    )
    write_lines(tmp_path / "books/b.txt", ["Hello."])
    write_lines(tmp_path / "books/c.txt", ["Кот спит[1].", "Пёс ест."])
    write_lines(tmp_path / "books/d.doc", ["Кит плывёт."])
    notes = normalize(tmp_path, "whole")
    monkeypatch.setattr(normalizing, "SHARD", 100)
    assert normalize(tmp_path, "shards") == notes
    assert contents(tmp_path / "shards") == contents(tmp_path / "whole")
    assert read_json(tmp_path / "shards/documents.json") == [["a.txt", 80], ["b.txt", 0], ["c.txt", 2]]


def test_a_file_is_judged_garbled_as_a_whole_and_every_faulty_file_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(normalizing, "SHARD", 30)
    garbled = "Она читала книгу".encode().decode("cp1251")
    write_lines(tmp_path / "books/little.txt", [garbled, *["Кот спит на печи весь день."] * 200])
    write_lines(tmp_path / "books/much.txt", [garbled] * 9 + ["Кот спит на печи весь день."] * 9)
    write_lines(tmp_path / "books/torn.txt", ['{"text": "Кот спит на печи."}'] * 9 + ['{"text": "Кот'])
    with pytest.raises(UserError) as raised:
        normalize(tmp_path, "out")
    much, torn = str(raised.value).splitlines()
    assert "much.txt" in much and "garbled" in much and "torn.txt:10" in torn


def test_a_larger_text_asks_for_more_memory(tmp_path):
    task = selection(tmp_path, ["кот спит на печи весь день"] * 100_000, [])
    small = task.megabytes_for_inputs()
    with task.sources["books"].sentences.open("ab") as file:
        file.truncate(4 << 30)
    assert small < 100 and 4000 < task.megabytes_for_inputs() < 8000


def test_a_text_past_a_limit_is_refused(tmp_path, monkeypatch):
    text = selection(tmp_path, ["кот спит на печи", "пес ест во дворе"], [])
    text.make(tmp_path / "text")
    monkeypatch.setattr(folders, "LARGE_TEXT", 7)
    monkeypatch.setattr(spelled_text, "MOST_WORDS", 7)
    monkeypatch.setattr(simulation, "MOST_SENTENCES", 1)
    drawing = {"dev": 1, "test": 1, "shortest": 1, "longest": 9, "noise": 0, "damage": "next", "seed": 0}
    tasks = {
        "too many for tagging": TagText(language="ru", tagger=None, text=text),
        "too many for an unpruned": EstimateWordLm(
            text=text, dictionary=None, order=2, smoothing="kneser-ney"
        ),
        "at most 1 sentences": simulation.Simulate(language="ru", source=text.sources["books"], **drawing),
        "at most 7 words": text,
    }
    for message, task in tasks.items():
        with pytest.raises(UserError, match=message):
            task.make(tmp_path / "out")
