import os
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

HOSTILE = r"""</script><img src=x onerror=window.hacked=1><!--name-->$x^$ \input{no} %&#_~ [1] "`|*"""


def _module(name):
    return SimpleNamespace(**runpy.run_path(Path(__file__).with_name(f"{name}.py")))


@pytest.fixture(scope="session")
def need():
    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")

    return check


@pytest.fixture(scope="session")
def generated():
    return _module("generated")


@pytest.fixture(scope="session")
def chromium():
    return _module("chromium")


@pytest.fixture(scope="module")
def browser(chromium, need, tmp_path_factory):
    need(chromium.installed(), "Chromium or its driver")
    with chromium.start(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture(scope="session")
def hostile(generated, tmp_path_factory):
    """Two test sets in a language without rules, a failed cell, an outside system, and markup everywhere."""
    word = HOSTILE.replace(" ", "/").lower().replace("-", "")
    said = generated.sentences(34) | {word: [word, "zażółć", "gęślą", "語", "конец"]}
    root = tmp_path_factory.mktemp("report") / "<b>it's & <!--provenance-->"
    speakers, sets = ["=1+1", word, "Łukasz"], ("test", "test_far")
    experiment = generated.Experiment(root, said, speakers, sets, language="xx")
    for seed, (name, rate) in enumerate(
        {f"am.word.{HOSTILE}": 0.1, "am.word.b": 0.6, "outside.w": 0.3}.items()
    ):
        experiment.add(
            name, generated.misheard(said, rate, seed) | {word: [word, "gęś", "語", "конец", "же"]}
        )
    rows = {HOSTILE: {"": f"word.{HOSTILE}"}, "[Żółć ёж]": {"": "word.b"}, "=A1": {"": "outside.w"}}
    table = {"title": HOSTILE, "rows": rows, "columns": ["wer"], "baseline": "word.b"}
    paper = {
        "source": HOSTILE,
        "data": "Łódź",
        "shared": [],
        "columns": ["wer"],
        "rows": {"test =A1": ["7.50"]},
    }
    experiment.add("am.word.broken", None).rank().report({"mine": table}, {"mine": paper, "lost": paper})
    experiment.text, experiment.word = HOSTILE, word
    return experiment
