from morphgrid.languages import load_language
from morphgrid.languages.base import Tag


def test_analyses_are_universal_tags():
    russian = load_language("ru")
    tags = set(map(russian.parse_tag, russian.analyses("стали")))
    assert {Tag("VERB", number="Plur"), Tag("NOUN", "Fem", "Sing", "Gen")} <= tags
    assert russian.segments("стали") == ["стали"]
