import csv
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import morphgrid
from morphgrid.errors import UserError
from morphgrid.files import write_lines
from morphgrid.report.latex import text
from morphgrid.report.papers import with_published
from morphgrid.report.results import read_results, write_results
from morphgrid.report.tables import Table, markdown, typeset, write_plain


def pdf_text(path):
    return subprocess.check_output(["pdftotext", "-layout", path, "-"], encoding="utf-8")


def test_every_table_compiles_whatever_its_letters(hostile, need, tmp_path):
    need(shutil.which("pdflatex") and shutil.which("pdftotext"), "pdflatex or pdftotext")
    folder = shutil.copytree(hostile.root / "report", tmp_path / "report")
    alphabets = text("".join(map(chr, [*range(0x21, 0x250), *range(0x370, 0x500), *range(0x2010, 0x2030)])))
    source = (folder / "tables.tex").read_text(encoding="utf-8")
    write_lines(folder / "tables.tex", [source.replace(r"\end{document}", alphabets + r"\end{document}")])
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "tables.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-2000:]
    assert b"Missing character" not in (folder / "tables.log").read_bytes()
    printed = pdf_text(folder / "tables.pdf")
    assert r"\input{no} %&#" in printed
    assert "(7.50)" in printed


def test_thousands_are_parted_before_the_point_alone():
    figures = ["242670", "2551.85", "0.12345", "-1.31", "6.81e-08"]
    assert list(map(typeset, figures)) == ["242,670", "2,551.85", "0.12345", "−1.31", "6.81e-08"]


def test_latex_keeps_polish_and_changes_font_for_cyrillic():
    assert text("żółć ёж 語--") == r"żółć {\fontencoding{T2A}\selectfont ёж} {[}U+8A9E]-{}-"


def test_plots_show_a_name_as_it_is(hostile, need):
    need(shutil.which("pdftotext"), "pdftotext")
    figures, end = hostile.root / "report/figures", hostile.text[-31:]
    assert end in "".join(ElementTree.parse(figures / "wer.test.svg").getroot().itertext())
    assert r"\input{no}" in pdf_text(figures / "wer.test.pdf")


def test_the_same_results_give_the_same_bytes(generated, tmp_path):
    said, made = generated.sentences(20), []
    for root in (tmp_path / "a", tmp_path / "b"):
        generated.Experiment(root, said).add("am.word.only", generated.misheard(said, 0.3)).rank().report()
        made.append({path.name: path.read_bytes() for path in (root / "report").rglob("*.*")})
    assert {"wer.test.pdf", "wer.test.svg", "cells.test.tex"} <= made[0].keys()
    assert made[0] == made[1]


def test_a_recipes_table_has_an_outside_row_and_the_papers_figure_last(hostile):
    rows = {
        row["system"]: row
        for row in read_results(hostile.root / "report/tables/mine.tsv")
        if row["set"] == "test"
    }
    assert list(rows) == [hostile.text, "[Żółć ёж]", "'=A1"]
    assert list(rows["'=A1"].items())[-1] == ("published wer", "7.50")
    assert rows["'=A1"]["wer"] == hostile.rows["outside.w"]["wer"]
    assert hostile.notes == ["the published figures for lost match no table's rows and columns"]


def test_a_simulations_tables_say_so_and_no_p_reads_as_zero(generated, tmp_path):
    said = generated.sentences(40)
    experiment = generated.Experiment(tmp_path, said)
    for name, rate in {"am.word.good": 0.05, "am.word.bad": 0.7}.items():
        experiment.add(name, generated.misheard(said, rate))
    table = {"title": "T", "rows": {"Good": {"": "word.good"}}, "columns": ["wer"], "baseline": "word.bad"}
    experiment.rank().report({"mine": table}, simulated=True)
    mine, cells = ((tmp_path / f"report/tables/{n}.md").read_text("utf-8") for n in ("mine", "cells.test"))
    assert r"| \<0.0001 |" in mine
    assert "in points of WER from word.bad" in mine
    assert "No audio" in mine
    assert "No audio" in cells
    assert "simulated noise. The winner" in experiment.page.read_text("utf-8")


@pytest.mark.parametrize(("shared", "label"), [([], "Different data"), (["nkjp"], "also uses nkjp")])
def test_published_figures_find_their_rows_under_any_acoustic_model(shared, label):
    rows = [["dev", "1 (tri2)", "5"], ["test", "1 (tri2)", "6"], ["test", "10 (tri2)", "7"]]
    table = Table("t", "T", ["set", "system", "wer"], rows)
    table = with_published(table, "A paper", "its own", shared, ["wer"], {"test 1": ["8.0"]})
    assert table.published == {"wer": ["", "8.0", ""]}
    assert label in table.note


def test_text_stays_text_in_markdown_and_tsv(tmp_path):
    rows = [["a|b\n<i>*c*", "-1.5"], ['@SUM(1)\t"', "+2"]]
    write_plain(tmp_path, table := Table("t", "1. # [x](y)", ["name", "n"], rows))
    assert markdown(table)[0] == r"1\. \# \[x\](y)"
    assert markdown(table)[4] == r"| a\|b \<i\>\*c\* | -1.5 |"
    with (tmp_path / "t.tsv").open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file, delimiter="\t"))[1:] == [rows[0], ["'@SUM(1)\t\"", "+2"]]


def test_kinds_of_error_add_up_and_a_language_without_rules_has_no_endings(hostile):
    rows = read_results(hostile.root / "report/tables/errors.test.tsv")
    assert len(rows) == 3
    for row in rows:
        assert "Wrong ending" not in row
        total = sum(
            float(row[kind]) for kind in ("Split or joined", "Non-word", "At an unseen word", "Other")
        )
        assert total == pytest.approx(float(hostile.rows[row["cell"]]["wer"]), abs=0.026)


def test_results_load_with_names_as_text_and_gaps_as_missing(tmp_path):
    write_results(tmp_path / "results.tsv", [{"lm": "None", "wer": 1.5, "errors": 3}, {"lm": "007"}])
    frame = morphgrid.load_results(str(tmp_path))
    assert list(frame.lm) == ["None", "007"]
    assert (frame.wer[0], frame.errors[0], frame.errors.dtype.kind) == (1.5, 3, "i")
    assert list(frame.wer.isna()) == [False, True]
    with pytest.raises(UserError, match="no finished experiment"):
        morphgrid.load_results(tmp_path / "nothing")


def test_importing_morphgrid_loads_no_library():
    loaded = subprocess.check_output([sys.executable, "-c", "import morphgrid, sys; print(*sys.modules)"])
    assert not {b"pandas", b"numpy", b"morphgrid.report"} & set(loaded.split())
