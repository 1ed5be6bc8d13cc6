import pytest

from morphgrid.languages.rewrite import Rewriter, Rule


def test_contexts_see_the_edges_of_each_word():
    rewrite = Rewriter([Rule("b d", "p t", right="#"), Rule("a", "o", left="# #k")])
    assert rewrite(["bad", "abab", "kab", "skab", ""]) == ["bat", "obap", "kop", "skap", ""]


def test_an_exception_blocks_a_rule():
    assert Rewriter([Rule("g", "v", left="o", unless="#mno")])(["togo", "mnogo"]) == ["tovo", "mnogo"]


def test_a_rule_sees_the_output_of_the_rules_before_it():
    assert Rewriter([Rule("a", "b"), Rule("b", "c")])(["ab"]) == ["cc"]


def test_a_rule_may_not_change_the_length():
    with pytest.raises(ValueError, match="length"):
        Rewriter([Rule("ts", "c")])
