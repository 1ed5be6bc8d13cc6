"""The reports of three kinds of study in headless Chromium, on a laptop and on a phone."""

import re
from functools import lru_cache
from statistics import fmean, stdev

import pytest
from selenium.webdriver.support.select import Select

from morphgrid.report.results import read_results

WINNER = "ctc.sentencepiece.kn4.tags+neural"


@pytest.fixture(scope="module")
def systems(generated, tmp_path_factory):
    """Two acoustic models, rescorings, trained networks, and a second test set on which the winner loses."""
    root, said = tmp_path_factory.mktemp("systems"), generated.sentences(60)
    experiment = generated.Experiment(root, said, speakers=3, sets=("test", "test_far"), language="xx")
    rates = {
        "tri2.word.kn3": 0.55,
        "tri2.sentencepiece.kn4": 0.35,
        "ctc.word.kn3": 0.12,
        "ctc.sentencepiece.kn4": 0.3,
        "ctc.sentencepiece.kn4.tags": 0.2,
        WINNER: {"dev": 0.04, "test": 0.04, "test_far": 0.4},
    }
    for name, rate in rates.items():
        experiment.add_cell(name, rate, lexicon_size=90_000 if "word" in name else 4000)
    experiment.add_network("am/ctc", 60)
    experiment.add_network("rescoring/neural/sentencepiece", 400, checked_every=100)
    return experiment.rank().report()


@pytest.fixture(scope="module")
def curves(generated, tmp_path_factory):
    """Three replicates of a learning curve, on which words overtake sub-words."""
    experiment = generated.Experiment(
        tmp_path_factory.mktemp("curves"), generated.sentences(60), language="xx"
    )
    sizes = {"-10kw": (10_000, 0.7, 0.45), "-100kw": (100_000, 0.35, 0.35), "": (1_000_000, 0.1, 0.3)}
    for sample, (words, of_words, of_pieces) in sizes.items():
        experiment.add_cell(f"tri2.word{sample}.kn3", of_words, 3, text_words=words)
        experiment.add_cell(f"tri2.sentencepiece{sample}.kn4", of_pieces, 3, text_words=words)
    experiment.add_network("am/tri2", 20)
    return experiment.rank().report()


@pytest.fixture(scope="module")
def text_alone(generated, tmp_path_factory):
    """Language models without speech, on two sizes of text."""
    experiment = generated.Experiment(tmp_path_factory.mktemp("text"), generated.sentences(60), speakers=0)
    for sample, (words, of_words, of_pieces) in {"-10kw": (10_000, 4.1, 3.4), "": (90_000, 3.2, 2.9)}.items():
        for cell, bits, lexicon in ("word{}.kn3", of_words, words // 5), ("bpe{}.kn4", of_pieces, 1000):
            experiment.add_cell(
                cell.format(sample), bits, text_words=words, lexicon_size=lexicon, ngrams=words
            )
    return experiment.rank(text_alone=True).report()


@pytest.fixture(scope="module")
def opened(browser, chromium):
    """Open a study's page, unless it is the one that is open."""
    return lru_cache(maxsize=1)(lambda study: chromium.Page(browser, study.page))


@pytest.fixture
def show(browser, opened):
    """As `opened`, but the test fails if a script does, or if the page logs anything else."""
    yield opened
    assert browser.get_log("browser") == []


def wers(study, subset="test"):
    return {row["cell"]: row["wer"] for row in study.results if row["set"] == subset}


def test_a_plot_shows_that_the_units_change_places_between_acoustic_models(show, systems):
    page = show(systems)
    assert {"tri2", "ctc", "word.kn3", "sentencepiece.kn4"} <= set(page.labels("models.test"))
    reversal = "word.kn3 beats sentencepiece.kn4 on ctc, but loses to it on tri2"
    assert reversal in page.note("figure-models.test")
    with page.narrowed(390):
        box = page.find("[id='figure-models.test'] .scroll")
        assert box.get_property("scrollWidth") == box.get_property("clientWidth")


@pytest.mark.parametrize(("subset", "sign"), [("test", "−"), ("test_far", "+")])
def test_a_table_shows_what_each_rescoring_adds_on_each_set(show, systems, subset, sign):
    wer, plain = wers(systems, subset), "ctc.sentencepiece.kn4"
    tags, neural = show(systems).table(f"steps.{subset}")
    assert list(tags.values())[:4] == [plain, "tags", wer[plain], wer[f"{plain}.tags"]]
    assert list(neural.values())[:4] == [f"{plain}.tags", "neural", wer[f"{plain}.tags"], wer[WINNER]]
    assert (neural["Δ WER"][0], neural["p"]) == (sign, "<0.001")


def test_each_network_has_a_panel_of_its_training(show, systems):
    page = show(systems)
    assert {"am/ctc", "rescoring/neural/sentencepiece", "held-out text"} <= set(page.labels("training"))
    assert "smoothed" in page.note("figure-training") and "first training" not in page.note("figure-training")


def test_a_second_test_set_has_its_own_verdict_heading_and_figures(show, systems):
    page, wer = show(systems), wers(systems, "test_far")
    assert page.texts(".headline") == [f"{WINNER} won on dev, and has {wer[WINNER]}\u00a0% WER on test_far."]
    first, second = page.texts(".answer strong")
    assert "its lead is real" in first and "its lead does not hold" in second
    assert page.texts("#results h2") == ["Results on test", "Results on test_far", "Tuning and training"]
    assert {row["Cell"]: row["Test_far WER"] for row in page.table("cells.test_far")} == wer
    assert set(wer.values()) <= set(page.labels("wer.test_far"))


def test_replicates_are_averaged_and_whatever_shows_only_the_first_says_so(show, curves):
    page, cell = show(curves), "tri2.word.kn3"
    each = read_results(curves.root / "report/replicates.tsv")
    own = [float(row["wer"]) for row in each if (row["cell"], row["set"]) == (cell, "test")]
    winner = page.table("cells.test")[0]
    assert (winner["Cell"], len(set(own))) == (cell, 3)
    assert float(winner["Test WER"]) == pytest.approx(fmean(own), abs=0.01)
    assert float(winner["SD"]) == pytest.approx(stdev(own), abs=0.01)
    assert page.texts(".answer strong") == ["Over 3 trainings, its lead is real:"]
    assert all(
        "means over 3 trainings" in page.note(name) for name in ("figure-wer.test", "table-cells.test")
    )
    assert float(page.table("errors.test")[0]["WER"]) == own[0]
    for name in ("figure-errors.test", "table-errors.test", "table-confusions.test", "figure-training"):
        assert "Only the first training is shown." in page.note(name)


def test_a_learning_curve_shows_where_words_overtake_sub_words(show, curves):
    page, name = show(curves), "curve.text_words.tri2.test"
    page.find("nav [href='#curves']").click()
    assert page.find("#curves").get_property("offsetTop") == pytest.approx(page.value("scrollY"), abs=1)
    (finding,) = page.texts("#curves .finding")
    assert finding.startswith("Words overtake sub-words between 10,000 and 1,000,000 words of text.")
    assert {"word.kn3", "sentencepiece.kn4", "10k", "100k", "1M"} <= set(page.labels(name))
    rows, wer = page.table(name), wers(curves)
    assert [row["Ahead"] for row in rows] == ["sub-words", "tied", "words"]
    assert all(row["Word WER"] == wer[row["Word cell"]] for row in rows)


def test_a_study_of_text_alone_speaks_of_bits_and_sentences_only(show, text_alone):
    page, bits = show(text_alone), {name: row["bits_per_char"] for name, row in text_alone.rows.items()}
    assert page.texts("h1") == [f"bpe.kn4 won on dev, and has {bits['bpe.kn4']} bits per character on test."]
    assert page.texts("nav a") == ["Results", "Curves", "Data", "Provenance"]
    assert {row["Cell"]: row["Test bits/char"] for row in page.table("cells.test")} == bits
    assert "Bits per character on test" in page.labels("curve.text_words.test")
    assert [row["Sentences"] for row in page.table("data.speech")] == ["60", "60"]
    assert not re.search("(?i)WER\\b|utterance|speaker|speech", page.find("main").text)


@pytest.mark.parametrize(("study", "cell"), [("systems", "tri2.word.kn3"), ("curves", "tri2.word-10kw.kn3")])
def test_after_back_every_menu_is_as_it_was_left_and_agrees_with_the_page(show, request, study, cell):
    experiment = request.getfixturevalue(study)
    page = show(experiment)
    show.cache_clear()  # No other test should find the menus changed.

    def state():
        return [page.texts(selector) for selector in ("option:checked", ".why span", "#chosen", "#list li")]

    fresh = state()
    if len(experiment.sets) > 2:
        page.choose("set", "test_far")
    page.choose("b", cell)
    Select(page.find("#errors .why:last-of-type select")).select_by_visible_text(cell)
    left = state()
    assert all(now != before for now, before in zip(left, fresh, strict=True))
    page.find("nav [href='#data']").click()
    # The page fills the new history entry on `hashchange`, which fires a moment after the click.
    page.wait("location.hash === '#data' && history.state !== null")
    # Back may be served from the browser's cache of live pages, and a reload never is.
    page.browser.get("about:blank")
    for come_back in (page.browser.back, page.browser.back, page.browser.refresh):
        come_back()
        page.wait("document.querySelector('#list li') !== null")
        assert state() == left


@pytest.mark.parametrize("study", ["systems", "curves", "text_alone"])
def test_on_a_phone_the_page_does_not_scroll_sideways_and_labels_stay_readable(show, request, study):
    page = show(request.getfixturevalue(study))
    names = page.value("[...document.querySelectorAll('.plot')].map((plot) => plot.id.slice(7))")
    smallest = [smallest_label(page.plot(name)) for name in names]
    assert len(names) >= 4
    for width in (360, 390):
        with page.narrowed(width):
            root = page.find("html")
            assert root.get_property("scrollWidth") == root.get_property("clientWidth") <= width
            # Whatever is wider than the screen says that it scrolls.
            page.wait(
                "[...document.querySelectorAll('.scroll')].every((box) => "
                "box.scrollWidth <= box.clientWidth + 1 || box.closest('.overflows'))"
            )
            widths = page.value("[...document.images].map((image) => image.naturalWidth && image.width)")
        for name, pixels, share in zip(names, widths, smallest, strict=True):
            assert pixels * share >= 10, name


def smallest_label(svg):
    """Return the font size of a plot's smallest label, as a share of the plot's width."""
    sizes = (re.search(r"([\d.]+)px", text.get("style"))[1] for text in svg.iterfind(".//{*}text"))
    return min(map(float, sizes)) / float(svg.get("viewBox").split()[2])
