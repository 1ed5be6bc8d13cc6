"""Where words overtake sub-words is told by the verdicts alone."""

import pytest

from morphgrid.report.curves import duels_table, learning_curves, overtaking
from morphgrid.report.results import COLUMNS
from morphgrid.report.standing import standings


def curves(*steps, axis="text_words"):
    """Each step has the errors of words less those of pieces, and the p value. `decoy` is best on test."""
    rows, points, pairs = [], {}, []
    for number, (difference, p) in enumerate(steps):
        sample, am = (f"-{number}", "m") if axis == "text_words" else ("", f"m-{number}")
        names = {unit: f"{am}.{unit}{sample}.lm" for unit in ("pieces", "decoy", "word")}
        errors = {"pieces": (300, 300), "decoy": (400, 100), "word": (300, 300 + difference)}
        for unit, name in names.items():
            points[name] = {"series": f"{unit}.lm", "model": "m", "sample": sample, "is_word": unit == "word"}
            row = dict.fromkeys(COLUMNS, "") | {"cell": name, "acoustic_model": am, "status": "ok"}
            row |= {
                "text_words": "500",
                "speech_hours": "2.000",
                "ref_words": "1000",
                axis: f"{10 ** (3 + number)}",
            }
            rows += (
                row | {"set": s, "errors": str(n)} for s, n in zip(("dev", "test"), errors[unit], strict=True)
            )
        limits = {"ci_low": f"{-difference / 10 - 1}", "ci_high": f"{-difference / 10 + 2}"}
        pairs.append(
            {"set": "test", "cell": names["pieces"], "other": names["word"], "p_bootstrap": f"{p}"} | limits
        )
    return list(learning_curves(standings(rows)[0], points, pairs))


BEHIND, TIED, AHEAD = (50, 0.001), (-5, 0.5), (-50, 0.001)


@pytest.mark.parametrize(
    ("steps", "opening"),
    [
        ([BEHIND, TIED, AHEAD], "Words overtake sub-words between 1,000 and 100,000 words of text."),
        ([BEHIND, BEHIND], "Words do not overtake sub-words, which lead at every size"),
        ([BEHIND, TIED], "Words are not shown to overtake sub-words up to 10,000 words of text."),
        ([BEHIND, AHEAD, BEHIND], "Words are not shown to overtake"),
        ([BEHIND, (-30, 0.03), TIED, (-30, 0.03)], "Words are not shown to overtake"),
        ([TIED, AHEAD, AHEAD], "Words lead sub-words from 10,000 words of text on."),
        ([AHEAD, AHEAD], "Words lead sub-words at every size"),
        ([TIED, TIED], "The test cannot tell words from sub-words at any size"),
    ],
)
def test_the_sentence_follows_the_corrected_verdicts(steps, opening):
    (curve,) = curves(*steps)
    assert overtaking(curve).startswith(opening)


def test_dev_picks_the_rivals_and_the_difference_is_words_less_sub_words():
    (curve,) = curves(BEHIND, AHEAD, axis="speech_hours")
    assert curve.name == "curve.speech_hours.m.test"
    first, _ = duels_table(curve).rows
    assert first[1:3] == ["m-0.word.lm", "m-0.pieces.lm"]
    assert first[5:] == ["+5.00", "3.00 to 6.00", "0.00400", "sub-words"]


def test_one_size_makes_no_curve():
    assert not curves(BEHIND)
