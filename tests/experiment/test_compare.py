"""`morphgrid compare`, on experiments of outside hypotheses, whose errors are known."""

import json
import subprocess
import sys

import pytest

import morphgrid
from morphgrid.files import write_table

WORDS = ["один", "два", "три", "четыре", "пять", "шесть", "семь", "восемь", "девять"]


def sentence(number):
    return [WORDS[number // 9 % 9], WORDS[number % 9], "и", "да", "нет"]


def experiment(folder, numbers, wrong, changed=None):
    """Each system gets so many words of each sentence wrong."""
    sets = {
        "dev": {f"d{n}": sentence(n) for n in range(70, 80)},
        "test": {f"u{n}": sentence(n) for n in numbers},
    }
    if changed is not None:
        sets["test"][f"u{changed}"] = ["другие", "слова"]
    recipe = {"language": "ru", "references": {name: name for name in sets}, "outside": {}}
    for subset, references in sets.items():
        write_table(folder / subset, references)
        for system, count in wrong.items():
            write_table(
                folder / f"{system}.{subset}", {k: ["ой"] * count + v[count:] for k, v in references.items()}
            )
            recipe["outside"].setdefault(system, {})[subset] = f"{system}.{subset}"
    (folder / "recipe.yaml").write_text(json.dumps(recipe))
    return morphgrid.run(folder / "recipe.yaml", folder / "exp").path


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    return (
        experiment(tmp_path_factory.mktemp("first"), range(40), {"a": 1, "b": 2}),
        experiment(tmp_path_factory.mktemp("second"), range(10, 60), {"a": 3, "b": 2}, changed=10),
    )


def command(*arguments):
    words = [sys.executable, "-m", "morphgrid", "compare", *arguments]
    return subprocess.run(words, capture_output=True, encoding="utf-8", check=False)


def test_the_winners_and_the_namesakes_are_tested_on_what_both_have(pair):
    with pytest.warns(UserWarning) as remarks:
        found = morphgrid.compare(*pair)
    assert found[["cell", "other", "wer", "other_wer", "verdict"]].to_numpy().tolist() == [
        ["outside.a", "outside.b", 20, 40, "better"],
        ["outside.a", "outside.a", 20, 60, "better"],
        ["outside.b", "outside.b", 40, 40, "tied"],
    ]
    assert set(found.utterances) == {29}
    said = " ".join(str(remark.message) for remark in remarks)
    assert "10 utterances that only" in said and "references differ, such as u10" in said


def test_the_command_takes_named_cells_or_all_pairs(pair):
    assert len(command(*pair, "--all-pairs", "--tsv").stdout.splitlines()) == 1 + 4
    _, row, _, size = command(*pair, "--cell1", "outside.b", "--cell2", "outside.a").stdout.splitlines()
    assert row.split()[:5] == ["outside.b", "outside.a", "40.00", "60.00", "-20.00"]
    assert size == "Both test 145 words in 29 utterances."


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cell2": "outside.c"}, "no finished cell 'outside.c'"),
        ({"set": "dev"}, "no test set 'dev'"),
        ({"by": "speaker"}, "names no speakers"),
    ],
)
def test_a_mistake_is_named(pair, options, cause):
    with pytest.raises(morphgrid.UserError, match=cause):
        morphgrid.compare(*pair, **options)


def test_experiments_that_share_nothing_are_refused(pair, small, tmp_path):
    assert "share no utterance of test. Their first ids are u0 and" in command(pair[0], small.exp).stderr
    assert "holds no finished experiment" in command(pair[0], tmp_path).stderr
