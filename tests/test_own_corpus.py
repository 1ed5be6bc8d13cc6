"""Real speech, repackaged as other corpora are."""

import csv
import re
import runpy
import shutil
import subprocess
from collections import Counter

import pytest
import soundfile
from typer.testing import CliRunner

from morphgrid.cli.main import app
from morphgrid.corpora.archives import unpack
from morphgrid.corpora.formats import read_tagged
from morphgrid.files import own_lines, read_table, write_lines
from morphgrid.languages import load_language
from morphgrid.report.results import read_results
from morphgrid.resources import ROOT


@pytest.fixture
def russian(small):
    """(set, id, recording, text). The one speaker is dealt out under several names."""
    return [
        (subset, name, small.exp / f"data/{subset}/wav/{name}.wav", " ".join(words))
        for subset in ("train", "dev", "test")
        for name, words in list(read_table(small.exp / f"data/{subset}/text").items())[
            : 80 if subset == "train" else 5
        ]
    ]


def book(small, path):
    write_lines(path, list(own_lines(small.exp / "text/all/sentences.txt"))[:1000])


def run(folder, recipe, *settings):
    options = [part for setting in settings for part in ("--set", setting)]
    command = [ROOT / "run.sh", "--recipe", recipe, "--data", ".", "--exp", "exp", *options]
    subprocess.run(command, cwd=folder, check=True)
    return {row["cell"]: row for row in read_results(folder / "exp/results.tsv") if row["set"] == "test"}


CHEAP = ("acoustic.models.mono={gaussians: 400, iterations: 10}", "decoding={beam: 10, max_active: 600}")
SMALLER = (
    "acoustic.models.tri1={senones: 200, gaussians: 800, iterations: 3}",
    *(
        f"acoustic.models.{name}={{senones: 300, gaussians: 1500, iterations: 3}}"
        for name in ("tri2", "tri3")
    ),
    *CHEAP,
)


def test_validate_reports_every_problem_in_one_pass(russian, builders, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    builders.folder(
        tmp_path / "corpus",
        [(name, f"s{n % 4}", wav, text) for n, (_, name, wav, text) in enumerate(russian[:40])],
    )
    write_lines(tmp_path / "books/a.txt", [text for *_, text in russian[:20]])
    assert CliRunner().invoke(app, ["init", "corpus", "--text", "books", "--out", "my.yaml"]).exit_code == 0
    result = CliRunner().invoke(app, ["validate", "--recipe", "my.yaml"])
    assert result.exit_code == 0
    assert re.search(r"train: \d+ utterances, 0.\d+ hours, 2 named speakers; 16000 Hz", result.stdout)
    assert "train and test share 0 speakers and 0 sentences" in result.stdout
    assert re.search(r"test: OOV rate \d\d", result.stdout)
    assert "of text1/a.txt repeat dev or test" in result.stdout

    for number, path in enumerate(sorted(tmp_path.glob("corpus/*/*.wav"))[::5]):
        path.write_bytes(b"")
        if number % 2:
            write_lines(path.with_suffix(".txt"), [f"да ☃ {number}"])
    options = ["--set", "text.sources.more.path=nowhere", "--set", "lexicon={kind: supplied, path: none.txt}"]
    result = CliRunner().invoke(app, ["validate", "--recipe", "my.yaml", *options])
    assert "8 utterances are left out:" in result.stdout
    assert "'☃' (4)" in result.stdout
    assert all(part in str(result.exception) for part in ("most_left_out", "nowhere", "none.txt"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["books", "corpus", "exp", "my.yaml"]

    for name in ("b", "c"):
        (tmp_path / f"books/{name}.txt.gz").write_bytes(b"no archive")
    write_lines(tmp_path / "none.txt", ["да d a"])
    split = "speech.corpora.mine.split={dev: {speakers: [x, y]}, test: {ids: z}}"
    result = CliRunner().invoke(app, ["validate", "--recipe", "my.yaml", *options, "--set", split])
    assert "8 utterances are left out:" in result.stdout
    for part in ("speaker x, y", "test selects no", "b.txt.gz", "c.txt.gz", "lexicon: it lacks"):
        assert part in str(result.exception)


@pytest.mark.full
def test_the_guides_commands_work(russian, builders, small, tmp_path):
    builders.folder(
        tmp_path / "corpus",
        [(name, f"s{n % 9}", wav, text) for n, (_, name, wav, text) in enumerate(russian[:63])],
    )
    book(small, tmp_path / "books/sayings.txt")
    soundfile.write(tmp_path / "talk.flac", *soundfile.read(russian[0][2]))
    commands = re.findall(
        r"```sh\n(.*?)```", (ROOT / "docs/your-own-corpus.md").read_text("utf-8"), re.DOTALL
    )
    output = subprocess.check_output(["bash", "-ec", "".join(commands)], cwd=tmp_path, encoding="utf-8")
    assert len(read_results(tmp_path / "exp/my/results.tsv")) == 10
    assert re.search(r"^talk\t.*американской газеты", output, re.MULTILINE)
    assert re.search(r"Morphemes( & [\d.,{}]+){5}", output)
    assert len(list((tmp_path / "grids").rglob("*.TextGrid"))) > 50
    assert (tmp_path / "model/graph/HCLG.fst").is_file()


@pytest.mark.full
def test_ru_globalphone(russian, builders, small, tmp_path):
    numbers = {"train": 1, "dev": 5, "test": 2}
    builders.globalphone(
        tmp_path / "globalphone-ru/disc", [(name, numbers[s], wav, text) for s, name, wav, text in russian]
    )
    book(small, tmp_path / "ruslit/a.txt")
    rows = run(tmp_path, "ru_globalphone", *SMALLER, "grid=[{units: syllable}]")
    assert float(rows["tri3.syllable.kn4"]["cer"]) < 40


@pytest.mark.full
def test_ru_isabase(russian, builders, small, tmp_path):
    builders.sidecar(
        tmp_path / "isabase",
        [(name, "B/m1" if s == "train" else "T/m2", wav, text) for s, name, wav, text in russian],
    )
    book(small, tmp_path / "ruslit/a.txt")
    for path in tmp_path.rglob("*.inf"):
        path.write_bytes(path.read_bytes().replace(b"B/", b"").replace(b"T/", b""))
    models = "acoustic.models.tri1={senones: 300, mixtures: 4, iterations: 6}"
    rows = run(
        tmp_path,
        "ru_isabase",
        models,
        *CHEAP,
        "units.MrphPA.dictionary=false",
        "grid=[{units: MrphPA}]",
        "tables=null",
    )
    assert float(rows["tri1.MrphPA.paper3"]["cer"]) < 50


@pytest.mark.full
def test_pl_globalphone_and_pl_nkjp(shared, builders, tmp_path):
    for name in ("nemo.tar.gz", "ud.tar.xz"):
        unpack(shared / "data" / name, tmp_path / name[:2])
    numbers, utterances = {"WR0": 2, "SM0": 3, "TP0": 6, "KS0": 5, "MP0": 1}, []
    for row in csv.DictReader(own_lines(tmp_path / "ne/data.tsv"), delimiter="\t", quoting=csv.QUOTE_NONE):
        number, sentence = (
            numbers.get(row["speaker_id"].strip()),
            int(re.search(r"_(\d+)\.", row["file_id"])[1]),
        )
        if number and row["emotion"] == "neutral" and (sentence > 75) == (number in (1, 5)):
            utterances.append(
                (row["file_id"], number, tmp_path / "ne/samples" / row["file_id"], row["raw_text"])
            )
    builders.globalphone(tmp_path / "globalphone-pl", utterances, "PL")
    tagged = list(
        read_tagged(
            "conllu", tmp_path / "ud/pl_lfg-ud-dev.conllu", [], [], load_language("pl"), left_out=Counter()
        )
    )
    write_nkjp = runpy.run_path(ROOT / "tests/corpora/nkjp_builder.py")["write_nkjp"]
    write_nkjp(tmp_path / "nkjp/spoken", tagged[:200], spoken=True)
    write_nkjp(tmp_path / "nkjp/written", tagged[200:700])
    shutil.copytree(tmp_path / "nkjp", tmp_path / "eltec-pol")
    texts = "text.sources={books: {format: nkjp}, modern: null}"

    rows = run(tmp_path, "pl_globalphone", *SMALLER, texts, "grid=[{units: syllable}]")
    assert float(rows["tri3.syllable.kn4"]["cer"]) < 65
    rows = run(tmp_path, "pl_nkjp", *SMALLER, texts)
    assert rows["tri3.loop.none.gnc-speech"]["status"] == "ok"
    assert len(list(own_lines(tmp_path / "exp/report/tables/dziadzio-4.tsv"))) == 15
