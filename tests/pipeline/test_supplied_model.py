import math

import numpy as np
import pytest

from morphgrid.engine.task import Source
from morphgrid.files import write_lines
from morphgrid.ngram.model import Model
from morphgrid.pipeline import folders
from morphgrid.pipeline.lms.ngram import ReadLm
from morphgrid.rescoring.expand import NgramScorer


@pytest.mark.parametrize(
    ("unknown", "log10"),
    [(["-3 <unk>"], -3), (["-3 <UNK>"], -3), (["-2 <UNK>", "-3 <unk>"], -3), ([], -math.inf)],
)
def test_a_word_that_a_users_model_lacks_costs_what_its_unknown_word_does(tmp_path, unknown, log10):
    unigrams = ["-99 <s>", "-1 </s>", "-0.5 ЕЩЁ", *unknown]
    write_lines(
        tmp_path / "arpa", ["\\data\\", f"ngram 1={len(unigrams)}", "\\1-grams:", *unigrams, "\\end\\"]
    )
    write_lines(tmp_path / "tokens.tsv", ["<eps>\t", "еще\tеще ", "раз\tраз "])
    inventory = folders.Inventory(tmp_path)
    ReadLm(arpa=Source(tmp_path / "arpa"), language="ru", inventory=inventory, write_arpa=False).make(
        tmp_path
    )
    scorer = NgramScorer(Model.load(tmp_path / "model"), ["<eps>", "еще", "раз"])
    costs, _ = scorer.advance(np.full(2, scorer.start), np.array([1, 2]))
    assert costs / -math.log(10) == pytest.approx([-0.5, log10])
