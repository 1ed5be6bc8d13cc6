"""Normalising on a real Slurm."""

from importlib import import_module

from morphgrid.engine.pools.slurm import SlurmPool
from morphgrid.engine.task import Source
from morphgrid.files import write_lines
from morphgrid.pipeline.data.text import Normalize


def test_one_file_is_normalised_by_several_jobs_as_by_one_process(slurm, toys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    books, exp = tmp_path / "books", tmp_path / "exp"
    write_lines(books / "a.txt", [f"Он дал ей {n} рублей. Она сказала merci и ушла." for n in range(100)])
    write_lines(books / "b.jsonl", ['{"text": "Кот спит на печи.", "title": "Кот и печь в доме"}'])
    write_lines(books / "c.doc", ["Кит плывёт."])
    settings = {"language": "ru", "location": Source(books)}
    notes = Normalize(**settings).make(tmp_path / "alone")
    task = toys.named("text", import_module("small_shards").NormalizeInSmallShards(**settings))
    assert toys.run(exp, SlurmPool(exp, None), task)["text"] == notes
    assert len(list(exp.glob("log/text.*.log"))) == 3
    for path in (tmp_path / "alone").iterdir():
        assert (exp / "text" / path.name).read_bytes() == path.read_bytes(), path.name
