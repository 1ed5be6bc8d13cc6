"""The page in headless Chromium, opened from the disk."""

import base64
import json
import shutil
from itertools import chain

import pytest
from selenium.webdriver.support.select import Select

from morphgrid.files import read_table


@pytest.fixture
def page(browser, chromium, hostile):
    yield chromium.Page(browser, hostile.page)
    assert browser.get_log("browser") == []


def test_markup_stays_text(page, hostile):
    assert page.texts("h1 .cell") == [f"am.word.{hostile.text}"]
    assert page.texts("#experiment") == [hostile.root.name]
    assert hostile.text in page.texts("#table-mine figcaption")[0]
    assert hostile.word in page.texts("[id='table-speakers.test'] td")
    assert page.texts("#list b")[0] == page.line(1)[0] == hostile.word
    assert page.browser.execute_script("return window.hacked") is None
    assert len(page.texts("#provenance")) == 1


def test_it_asks_for_nothing_but_itself_and_every_plot_shows(page, hostile):
    events = [json.loads(entry["message"])["message"] for entry in page.browser.get_log("performance")]
    asked = [e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"]
    assert [url for url in asked if not url.startswith("data:")] == [hostile.page.as_uri()]
    widths = page.browser.execute_script("return [...document.images].map((image) => image.naturalWidth)")
    assert len(widths) == len(list((hostile.root / "report/figures").glob("*.svg"))) > 0
    assert all(widths)


def test_a_link_holds_the_file(page, hostile):
    for name in ("figures/wer.test.pdf", "tables/mine.tex"):
        link = page.find(f"a[download='{name.partition('/')[2]}']").get_attribute("href")
        assert base64.b64decode(link.partition(",")[2]) == (hostile.root / "report" / name).read_bytes()


def test_a_heading_sorts_by_number_with_failed_cells_last(page, hostile):
    table = "[id='table-cells.test']"
    place = page.texts(f"{table} th").index("Test WER") + 1
    first, rates = page.texts(f"{table} td:nth-child({place})"), [row["wer"] for row in hostile.rows.values()]
    rising = sorted(filter(None, rates), key=float)
    for expected in ([*rising, ""], [*rising[::-1], ""], first):
        page.find(f"{table} th:nth-child({place}) button").click()
        assert page.texts(f"{table} td:nth-child({place})") == expected
    assert page.texts(f"{table} .verdict") == ["winner", "worse", "failed", "worse"]


def test_any_two_cells_show_their_words_and_errors_page_by_page(page, hostile):
    page.choose("set", "test_far")
    page.choose("a", "outside.w")
    page.choose("b", f"am.word.{hostile.text}")
    lines, errors = [[], [], []], 0
    for number in range(4):
        if number:
            page.change(page.find("#next").click)
        lines = [words + page.line(line) for line, words in enumerate(lines, 1)]
        errors += len(page.texts("#list .words > div > :nth-child(2):is(.S, .I, .D)"))
    rows = hostile.rows["outside.w"], hostile.rows[f"am.word.{hostile.text}"]
    files = [rows[0]["ref"], *(row["hyp"] for row in rows)]
    assert lines == [list(chain(*read_table(hostile.root / file).values())) for file in files]
    assert errors == int(rows[0]["errors"])
    assert (page.texts("#shown"), page.find("#next").is_enabled()) == (["31 to 35 of 35"], False)


def test_search_finds_words_said_or_heard_and_ids(page, hostile):
    for query, found in {
        "ZAŻÓŁĆ  gęślą": [hostile.word],
        "конец жё": [hostile.word],
        "u00007": ["u00007"],
        ".*": [],
        "«коне\u0301ц, же!»": [hostile.word],
        "онец же": [hostile.word],
        '"онец же"': [],
        '"u0000"': [],
    }.items():
        page.search(query)
        assert page.texts("#list b") == found
    page.find("[name=search]").clear()
    page.find("[name=search]").send_keys("u0003")
    page.wait("document.getElementById('shown').textContent === '1 to 4 of 4'")
    assert page.texts("#list b") == ["u00030", "u00031", "u00032", "u00033"]


def test_search_marks_what_it_found(page):
    page.search("ęślą 語")
    assert page.texts("#list mark") == ["gęślą", "語"]


def test_after_back_the_menus_and_the_list_are_as_they_were_left(page):
    page.choose("set", "test_far")
    page.choose("a", "outside.w")
    page.search("u0001")
    left = page.texts("#chosen"), page.texts("#list li")
    # A reload cannot be served from the browser's cache of live pages, which Back may be.
    for leave in (lambda: (page.browser.get("about:blank"), page.browser.back()), page.browser.refresh):
        leave()
        page.wait("document.querySelector('#list li') !== null")
        assert (page.texts("#chosen"), page.texts("#list li")) == left
        assert page.texts("#controls option:checked")[:2] == ["test_far", "outside.w"]


def test_the_winner_sorts_as_no_difference_and_the_caption_follows(page):
    table = "[id='table-cells.test']"
    page.find(f"{table} th:nth-child({page.texts(f'{table} th').index('Δ WER') + 1}) button").click()
    assert page.texts(f"{table} .verdict")[0] == "winner"
    assert page.texts(f"{table} figcaption span")[0].endswith("All cells on test, sorted by Δ WER")


def test_a_sentence_explains_any_cells_gap_to_the_winner(page, hostile):
    Select(page.find(".why select")).select_by_visible_text("outside.w")
    gap = float(hostile.rows["outside.w"]["wer_difference"])
    assert page.texts(".why span")[0].startswith(
        f"is {gap:.1f} points behind am.word.{hostile.text}. It loses"
    )


@pytest.mark.parametrize("width", [360, 390])
def test_on_a_phone_only_tables_and_plots_scroll_and_they_keep_their_names(page, width):
    with page.narrowed(width):
        page.wait("document.getElementById('table-cells.test').classList.contains('overflows')")
        found = page.browser.execute_script(
            """const box = document.querySelector("[id='table-cells.test'] .scroll");
            box.scrollLeft = 10000;
            const words = document.querySelector("#list li:nth-child(2) .words");
            const edges = (own) => own.getBoundingClientRect();
            const tops = (all) => [...new Set([...all].map((own) => Math.round(edges(own).top)))];
            const lines = tops(words.querySelectorAll(":scope > :not(.lines)"));
            return [
                document.documentElement.scrollWidth - document.documentElement.clientWidth,
                edges(box.querySelector("td:nth-child(2)")).left - edges(box).left,
                Math.min(...[...document.images].map((image) => image.width)),
                lines,
                tops(words.querySelectorAll(".lines > div")).slice(0, lines.length),
            ]"""
        )
    sideways, name_from_left, plot_width, lines, labels = found
    assert (sideways, name_from_left) == (0, pytest.approx(0, abs=1))
    assert 7 * plot_width / (7 * 72) >= 10  # The labels have 7 points, and a plot 7 inches.
    assert len(lines) > 1 and labels == pytest.approx(lines, abs=1)


def test_utterances_can_come_by_their_errors(page):
    page.choose("order", "most errors in A")
    counts = [int(fact.split()[1]) for fact in page.texts(".about span") if fact.startswith("A:")]
    assert counts == sorted(counts, reverse=True) != sorted(counts)
    assert not page.texts(".play")


def test_audio_plays_in_the_experiment_folder(browser, chromium, small):
    page = chromium.Page(browser, small.exp / "report.html")
    page.find(".play").click()
    page.wait("document.getElementById('player').currentTime > 0")
    seconds = float(read_table(small.exp / "data/test/utt2dur")[page.texts("#list b")[0]][0])
    assert page.find("#player").get_property("duration") == pytest.approx(seconds, abs=0.01)
    page.find(".play").click()
    assert page.find("#player").get_property("paused")
    assert browser.get_log("browser") == []


def test_a_page_that_was_sent_alone_says_that_the_audio_is_elsewhere(browser, chromium, small, tmp_path):
    page = chromium.Page(browser, shutil.copy(small.exp / "report.html", tmp_path / "sent.html"))
    page.find(".play").click()
    page.wait("document.querySelector('.absent') !== null")
    assert "No audio here" in page.find(".absent").text
