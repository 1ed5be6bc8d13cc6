import math
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import ttest_rel

from morphgrid.errors import UserError
from morphgrid.scoring import significance
from morphgrid.scoring.alignments import align_all
from morphgrid.scoring.comparison import Comparison


def simulate(rng, rates, sentences, readings=1, speakers=10, by_sentence=0.0, by_speaker=0.0):
    """References, a system of each error rate, and speakers. All find the same sentences hard.

    Each also has its own luck with each sentence and each speaker, of up to `by_sentence` and `by_speaker`.
    """
    texts = [[f"{number}.{at}" for at in range(rng.integers(5, 15))] for number in range(sentences)]
    sentence = np.repeat(np.arange(sentences), readings)
    speaker = np.arange(len(sentence)) % speakers
    references = {f"u{at}": texts[number] for at, number in enumerate(sentence)}
    hard = rng.uniform(0.7, 1.3, sentences)[sentence]
    systems = {}
    for name, rate in rates.items():
        own = by_sentence * rng.uniform(-1, 1, sentences)[sentence]
        own += by_speaker * rng.uniform(-1, 1, speakers)[speaker]
        kinds = rng.choice(3, (len(sentence), 15), p=(0.7, 0.15, 0.15))
        kinds[rng.random(kinds.shape) >= (rate * hard + own)[:, None]] = 3
        systems[name] = {
            key: [
                one
                for word, k in zip(words, row, strict=False)
                for one in (["x"], [], [word, "x"], [word])[k]
            ]
            for (key, words), row in zip(references.items(), kinds.tolist(), strict=True)
        }
    return references, systems, dict(zip(references, map(str, speaker), strict=True))


def compare(references, systems, speakers, seed=0):
    aligned = {name: align_all(references, heard) for name, heard in systems.items()}
    return Comparison(references, aligned, speakers, seed)


CASES = {
    "100 sentences": ("sentence", {"sentences": 100}),
    "50 sentences read 4 times": ("sentence", {"sentences": 50, "readings": 4, "by_sentence": 0.2}),
    "20 speakers": ("speaker", {"sentences": 100, "speakers": 20, "by_speaker": 0.15}),
    "8 speakers": ("speaker", {"sentences": 80, "speakers": 8, "by_speaker": 0.15}),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("trials", "slack"), [(150, 0.04), pytest.param(1000, 0.02, marks=pytest.mark.full)])
def test_equal_systems_are_called_different_one_time_in_twenty(case, trials, slack, monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", trials * 10)
    (by, design), rng = CASES[case], np.random.default_rng(0)
    p_values = []
    for seed in range(trials):
        both = compare(*simulate(rng, {"a": 0.3, "b": 0.3}, **design), seed)
        tests = both.bootstrap("a", "b", by), both.segment_test("a", "b")
        p_values.append([tests[0].p_value, both.t_test("a", "b", by), tests[1].p_value])
    bootstrap, t_test, segments = np.mean(np.array(p_values) < 0.05, axis=0)
    print(f"{case}: bootstrap {bootstrap:.1%}, t-test {t_test:.1%}, MAPSSWE {segments:.1%}")
    assert t_test == pytest.approx(0.05, abs=slack)
    assert bootstrap <= 0.05
    # MAPSSWE knows nothing of sentences or speakers, so it holds only where they do not matter.
    assert segments == pytest.approx(0.05, abs=slack) if case == "100 sentences" else segments > 0.1


@pytest.mark.parametrize(("trials", "slack"), [(50, 0.05), pytest.param(500, 0.02, marks=pytest.mark.full)])
def test_holm_holds_the_rate_of_any_false_alarm_among_ten_systems(trials, slack, monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", trials * 20)
    rng, alarms = np.random.default_rng(0), []
    for seed in range(trials):
        ten = compare(*simulate(rng, dict.fromkeys("abcdefghij", 0.3), 100), seed)
        families = ten.verdicts("a").values(), ten.judged(combinations("abcdefghij", 2), "sentence").values()
        uncorrected = any(verdict.p_value < 0.05 for verdict in families[0])
        alarms.append([uncorrected, *(any(one.outcome != "tied" for one in family) for family in families)])
    plain, against_one, all_pairs = np.mean(alarms, axis=0)
    print(f"ten systems: uncorrected {plain:.1%}, Holm {against_one:.1%}, over all pairs {all_pairs:.1%}")
    assert max(against_one, all_pairs) <= 0.05 + slack < plain


@pytest.fixture(scope="module")
def four():
    rates = {"winner": 0.3, "twin": 0.3, "poor": 0.5, "good": 0.1}
    return simulate(np.random.default_rng(1), rates, 100, readings=2)


def test_verdicts_name_the_tied_the_worse_and_the_better(four):
    verdicts = compare(*four).verdicts("winner")
    assert {name: one.outcome for name, one in verdicts.items()} == {
        "twin": "tied",
        "poor": "worse",
        "good": "better",
    }
    assert 0 < verdicts["poor"].low < verdicts["poor"].difference < verdicts["poor"].high
    assert verdicts["good"].p_holm > verdicts["good"].p_value


def test_eight_speakers_can_show_a_clear_difference():
    rng = np.random.default_rng(0)
    sets = (simulate(rng, {"a": 0.2, "b": 0.3}, 240, speakers=8, by_speaker=0.03) for _ in range(20))
    assert sum(compare(*own).verdicts("a", "speaker")["b"].outcome == "worse" for own in sets) >= 16


def test_a_large_difference_passes_among_five_thousand_comparisons(four):
    assert compare(*four).bootstrap("poor", "winner").p_value < 0.05 / 5000


def figures(comparison, a, b):
    tests = comparison.bootstrap, comparison.t_test
    grouped = [
        (comparison.interval(a, by), *(test(a, b, by) for test in tests)) for by in ("sentence", "speaker")
    ]
    return grouped, comparison.segment_test(a, b)


def test_a_pair_depends_neither_on_other_systems_nor_on_the_order_of_utterances(four):
    references, systems, speakers = four
    shuffled = {
        name: references[name] for name in np.random.default_rng(0).permutation(list(references)).tolist()
    }
    together = compare(*four)
    for a, b in combinations(systems, 2):
        alone = compare(shuffled, {b: systems[b], a: systems[a]}, speakers)
        assert figures(alone, a, b) == figures(together, a, b)
        assert together.bootstrap(a, b).p_value == together.bootstrap(b, a).p_value


def test_intervals_are_those_of_the_results_table(four):
    references, systems, speakers = four
    comparison, sentences = compare(*four, seed=7), list(map(tuple, references.values()))
    for name, heard in systems.items():
        one = align_all(references, heard)
        for by, groups in (("sentence", sentences), ("speaker", speakers.values())):
            assert comparison.interval(name, by) == significance.interval(one.errors, one.sizes, groups, 7)


def test_the_t_test_is_students_on_the_errors_of_each_sentence():
    references, systems, _ = simulate(np.random.default_rng(0), {"a": 0.3, "b": 0.35}, 50)
    errors = [align_all(references, heard).errors for heard in systems.values()]
    assert compare(references, systems, None).t_test("a", "b") == pytest.approx(ttest_rel(*errors).pvalue)


def test_a_system_does_not_differ_from_itself(four):
    comparison = compare(*four)
    test = comparison.bootstrap("twin", "twin")
    assert (test.p_value, test.difference, test.low) == (1, 0, -test.high)
    assert comparison.t_test("twin", "twin") == comparison.segment_test("twin", "twin").p_value == 1


@pytest.mark.parametrize("speakers", [None, 1])
def test_one_speaker_gives_no_verdict(four, speakers):
    comparison = compare(*four[:2], speakers and dict.fromkeys(four[0], "anna"))
    assert all(
        map(
            math.isnan,
            [*comparison.interval("poor", "speaker"), comparison.t_test("poor", "good", "speaker")],
        )
    )
    verdicts = comparison.verdicts("good", "speaker").values()
    assert [(one.outcome, math.isnan(one.p_holm)) for one in verdicts] == [(None, True)] * 3


def test_one_sentence_gives_no_verdict():
    said = {name: list("abcdefghij") for name in "uvw"}
    comparison = compare(said, {"a": said, "b": dict.fromkeys(said, tuple("XbcXXfgXij"))}, None)
    assert comparison.verdicts("a")["b"].outcome is None
    assert math.isnan(comparison.segment_test("a", "b").p_value)


def test_three_wins_prove_nothing_and_are_no_tie():
    said = {name: [name] * 5 for name in "uvw"}
    comparison = compare(said, {"a": said, "b": {}}, None)
    verdict = comparison.verdicts("a")["b"]
    assert (verdict.p_value, comparison.t_test("a", "b"), verdict.outcome) == (0.25, 0.25, None)


def test_an_utterance_without_a_speaker_is_refused(four):
    with pytest.raises(UserError, match="u1"):
        compare(*four[:2], {"u0": "anna"})
