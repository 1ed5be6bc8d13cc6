"""Recipes without speech, run on a made-up language with stems and endings."""

import random
from itertools import pairwise

import pytest

import morphgrid
from morphgrid.corpora.held_out import draw_sets
from morphgrid.errors import UserError
from morphgrid.experiment.validate import Validation
from morphgrid.files import read_table, write_lines
from morphgrid.languages import load_language
from morphgrid.pipeline.results.plan import Plan
from morphgrid.recipe.loading import find_recipe, load_recipe
from morphgrid.report.results import read_results
from morphgrid.report.terminal import ranked_table

RECIPE = """
language: fi
text: {sources: {book: {path: book.txt}}}
units: {word: {kind: word}, bpe: {kind: bpe, size: 80, marks: left}}
lms: {kn: {order: 2}}
"""


def sentences(count, seed):
    syllables, fixed = [a + b for a in "hklmnpst" for b in "aeiouä"], random.Random(0)
    stems, rng = ["".join(fixed.choices(syllables, k=2)) for _ in range(200)], random.Random(seed)
    words = [stem + ending for stem in stems for ending in ("", "n", "ssa", "lle", "sta")]
    weights = [1 / rank for rank in range(5, 5 + len(words))]
    return [
        " ".join(rng.choices(words, weights, k=rng.randint(4, 10))).capitalize() + "." for _ in range(count)
    ]


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("text")
    write_lines(folder / "book.txt", sentences(900, 1))
    (folder / "recipe.yaml").write_text(RECIPE, encoding="utf-8")
    return folder / "recipe.yaml"


@pytest.fixture(scope="module")
def curves(recipe):
    changes = {"replicates": 2, "text.words": [500, 2000, "all"]}
    return morphgrid.run(recipe, recipe.parent / "curves", set=changes)


def lines(path):
    return set(path.read_text(encoding="utf-8").splitlines())


def test_cells_are_ranked_by_their_bits_on_dev_and_tested_on_test(curves):
    dev, test = (curves.results.query(f"set == '{name}'").set_index("cell") for name in ("dev", "test"))
    winner = dev.bits_per_char.idxmin()
    assert curves.cells[0] == winner
    assert test.verdict[winner] == "winner" and "worse" in set(test.verdict)
    assert test.difference_low["word-500w.kn"] > 0
    assert ((test.ci_low < test.bits_per_char) & (test.bits_per_char < test.ci_high)).all()
    assert list(test.bits / test.characters) == pytest.approx(list(test.bits_per_char), abs=1e-4)
    behind = (test.bits_per_char - test.bits_per_char[winner]).drop(winner)
    assert list(test.bits_difference.drop(winner)) == pytest.approx(list(behind), abs=2e-4)
    assert "test bits/char" in ranked_table(read_results(curves.path / "results.tsv"))


def test_samples_are_nested_and_drawn_anew_in_each_replicate(curves):
    whole, small = lines(curves.path / "text/all/sentences.txt"), []
    for root in (curves.path, curves.path / "replicates/2"):
        samples = [lines(root / f"text/all-{size}/sentences.txt") for size in ("500w", "2kw")]
        assert all(a < b for a, b in pairwise([*samples, whole]))
        assert read_table(root / "units/word-500w/segmentation.txt").keys() == set(
            " ".join(samples[0]).split()
        )
        small.append(samples[0])
    assert small[0] != small[1]
    test = curves.results.query("set == 'test'").set_index("cell")
    assert (test.replicates["bpe-2kw.kn"], test.replicates["bpe.kn"]) == (2, 1)
    assert 2000 <= test.text_words["bpe-2kw.kn"] < 2010


def test_no_held_out_sentence_is_trained_on(curves):
    dev, test = (
        set(map(" ".join, read_table(curves.path / f"data/{s}/text").values())) for s in ("dev", "test")
    )
    text = lines(curves.path / "text/all/sentences.txt")
    assert len(dev) == len(test) == 90
    assert len(dev | test | text) == 180 + len(text) > 850


def test_the_report_has_the_curve_and_no_word_of_errors(curves):
    page = (curves.path / "report.html").read_text(encoding="utf-8")
    assert "bits per character on test" in page
    assert "words of text" in page.partition('<section id="curves">')[2].partition("</p>")[0]
    assert (curves.path / "report/figures/curve.text_words.test.pdf").exists()
    assert " WER" not in page
    assert not list(curves.path.rglob("*.fst"))


def test_a_cell_has_the_same_figure_in_any_grid_and_with_its_sets_as_files(curves, recipe, tmp_path):
    changes = {"units.word": None, "lms.best": {"choose": {"order": [0, 2]}}}
    for name in ("dev", "test"):
        held_out = read_table(curves.path / f"data/{name}/text").values()
        write_lines(tmp_path / f"{name}.txt", (" ".join(words).capitalize() + "." for words in held_out))
    changes["held_out"] = {"dev": tmp_path / "dev.txt", "test": {"path": tmp_path / "test.txt"}}
    changes["text.sources.book.path"] = curves.path / "text/all/sentences.txt"
    experiment = morphgrid.run(recipe, tmp_path / "exp", set=changes)
    alone, among = (own.results.set_index(["cell", "set"]) for own in (experiment, curves))
    assert experiment.cells == ["bpe.kn", "bpe.best"]
    assert list(alone.bits["bpe.kn"]) == list(alone.bits["bpe.best"]) == list(among.bits["bpe.kn"])
    assert set(alone.chosen["bpe.best"]) == {"2"}


def test_what_needs_speech_is_refused(curves, tmp_path):
    uses = [
        lambda: curves.transcribe(tmp_path / "a.wav"),
        lambda: curves.align(tmp_path / "times", "ctm"),
        lambda: curves.export(tmp_path / "model"),
        lambda: curves.nbest("word.kn"),
    ]
    for use in uses:
        with pytest.raises(UserError, match="compared text alone"):
            use()


def test_validate_finds_the_sets_and_a_sample_that_is_too_large(recipe, tmp_path):
    found = Validation(load_recipe(recipe, ["text.words=[500, 90000]"]).study(), tmp_path, tmp_path)
    assert any(fact.startswith("test: OOV rate") for fact in found.facts)
    (problem,) = found.problems
    assert "A sample of 90,000 words" in problem


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["held_out.dev=book.txt"], "give both `dev` and `test`"),
        (["lms.mine.arpa=book.txt"], "may have learnt the sentences"),
        (["held_out.test=0"], "from 1 to 100,000"),
        (["held_out.sources=bok"], "Did you mean 'book'"),
        (["units.bpe.marks=none"], "do not tell where words end"),
        (["units.bpe.pronounced=true"], "unless it names a `lexicon`"),
        (["statistics.resample=speaker"], "no speakers"),
        (["text.words=[1e5]"], "whole numbers"),
        (["text.words=[500]", "lms.kn.text=book"], "would not learn from the samples"),
        (["text.words=[500]", "grid=[{text_words: 600}]"], "is not in `text.words`"),
    ],
)
def test_a_mistake_is_named(recipe, settings, message):
    with pytest.raises(UserError, match=message):
        load_recipe(recipe, settings)


def test_the_draw_depends_on_the_seed_and_the_distinct_sentences_alone(tmp_path):
    text, language = [line[:-1].lower() for line in sentences(900, 2)], load_language("fi")

    def draw(lines, dev, seed=0):
        write_lines(tmp_path / "text", lines)
        return draw_sets([tmp_path / "text"], {"dev": dev, "test": 10}, language, seed)

    assert draw(text, 5) == draw(text[::-1] + text[:300], 5) != draw(text, 5, seed=1)
    assert draw(text, 5)["test"] == draw(text, 300)["test"]
    with pytest.raises(UserError, match="more than half"):
        draw(text, 450)


def test_what_bits_per_character_need_beyond_a_cells_own_tasks_is_of_stage_10(tmp_path):
    """So a stored experiment gives them with --stage 10, also where the LM has another text than its unit."""
    study = load_recipe(find_recipe("demo", tmp_path), ["lms.kn3.text=fortunes"]).study()
    stages = {task.name: task.stage for task in Plan(study).tasks()}
    assert stages["score/_counts/word"] == stages["score/_spelling/all"] == 10
    assert "counts/word/all" not in stages
