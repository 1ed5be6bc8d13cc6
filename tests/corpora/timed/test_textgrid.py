"""Praat's TextGrids, as praatio writes them."""

import pytest
from praatio import textgrid

from .talk import ANNA, BORIS, TALK, fault, segments, write_grid


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251"])
def test_a_textgrids_tiers_are_speakers(root, form, encoding):
    path = write_grid(root / "talk.TextGrid", {"Anna": ANNA, "Boris": BORIS}, form)
    path.write_bytes(path.read_text("utf-8").strip().replace("\n", "\r\n").encode(encoding))
    assert segments(root) == TALK


@pytest.mark.parametrize(("end", "shift"), [(8, 2), (6, 0)])
def test_a_textgrid_extracted_with_its_times_starts_where_its_recording_does(root, end, shift):
    grid = textgrid.Textgrid(2, end)
    grid.addTier(textgrid.IntervalTier("Anna", [(3, 4, "кот спит")], 2, end))
    grid.save(str(root / "talk.TextGrid"), "long_textgrid", includeBlankSpaces=True)
    assert segments(root) == [(3 - shift, 4 - shift, "кот спит", "Anna")]


def test_an_empty_file_is_called_so(root):
    (root / "talk.srt").touch()
    assert fault(root) == "its transcript is empty"


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
def test_a_textgrid_that_is_cut_short_is_refused(root, form):
    path = write_grid(root / "talk.TextGrid", {"Anna": ANNA}, form)
    path.write_text(path.read_text("utf-8").partition("папа")[0], "utf-8")
    assert "cut short" in fault(root)
