"""Counting n-grams on a real Slurm."""

import random
from importlib import import_module

from morphgrid.engine.pools.slurm import SlurmPool
from morphgrid.files import write_json, write_lines
from morphgrid.pipeline import folders
from morphgrid.pipeline.data.lexicon import ChoosePhones, PronounceText
from morphgrid.pipeline.data.text import SelectText
from morphgrid.pipeline.units.cutting import CutVocabulary
from morphgrid.pipeline.units.inventory import BuildInventory


def made(task, path):
    task.make(path)
    return task


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_several_jobs_count_a_text_as_one_process_does(slurm, toys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chance, raw, exp = random.Random(0), folders.Normalized(tmp_path / "raw"), tmp_path / "exp"
    syllables = [consonant + vowel for consonant in "бвдклмнрст" for vowel in "аиоу"]
    words = ["".join(chance.choices(syllables, k=2)) for _ in range(200)]
    write_lines(raw.sentences, [" ".join(chance.choices(words, k=8)) for _ in range(200)])
    write_json(raw.documents, [["a", 200]])
    text = made(SelectText(language="ru", sources={"books": raw}, held_out=[]), tmp_path / "text")
    phones = made(ChoosePhones(language="ru", kind="phonemic"), tmp_path / "phones")
    lexicon = made(PronounceText(phones=phones, text=text), tmp_path / "lexicon")
    cutting = {"dictionary": None, "words": None, "kind": "syllable", "options": {}, "seed": 0}
    pieces = made(CutVocabulary(phones=phones, text=text, lexicon=lexicon, **cutting), tmp_path / "pieces")
    marking = {"marks": "both", "pronounced": False, "rare_pronunciations": 0}
    units = made(BuildInventory(phones=phones, pieces=pieces, **marking), tmp_path / "units")

    inputs = {
        "phones": folders.Phones(phones.path),
        "inventory": folders.Inventory(units.path),
        "text": folders.Text(text.path),
    }
    counting = import_module("small_shards").CountInSmallPasses
    alone = made(counting(order=4, **inputs), tmp_path / "alone")
    toys.run(exp, SlurmPool(exp, None), toys.named("counts", counting(order=4, **inputs)))
    assert len(list(exp.glob("log/counts.*.log"))) == 2
    assert len(list(alone.counts.glob("*.part"))) > 10
    assert contents(exp / "counts") == contents(alone.path)
