from collections import Counter

import pytest

from morphgrid.languages import load_language

RUSSIAN = """
Он купил хлеб, молоко и т. д.
Это было в 1812 г. под Москвой, т. е. давно.
Прошли 5 км и заплатили 3 тыс. руб. за 11-летний дуб.
Пётр I жил в XVIII веке на ул. Ленина, а не в ХХ веке.
Bот 1500 волков и вол+ос.
"""
POLISH = """
Minął rok i dwa miesiące, dzień i noc.
W tym roku i w następnym, w I wieku i w XIX w.
Koszt to 135 mln zł, 20 tys. zł, 5 proc. i 1099 USD.
To było w 1992 r. Rosja miała m.in. 5 km, np. przy ul. Długiej.
Z Jakubem w Zakopanem, z listem od Millera.
Zygmunt III dał ci akt I.
Adam i... Ewa, a potem Piotr i
Dyrektor SP na osiedlu 40-lecia.
"""
SENTENCES = [
    (code, line) for code, text in (("ru", RUSSIAN), ("pl", POLISH)) for line in text.split("\n")[1:-1]
]


def running(language, text):
    return [word for sentence in language.sentences(text, Counter()) for word in sentence]


@pytest.mark.parametrize(("code", "text"), SENTENCES)
def test_capitals_are_read_as_ordinary_text(code, text):
    language = load_language(code)
    assert language.transcript(text.upper()) == language.transcript(text)
    assert running(language, text.upper()) == running(language, text)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("pl", "Rozmawiałem z Jakubem w Zakopanem o liście od Millera, a Kasia z Maxem czytali Lema."),
        ("pl", "Pius VI żył w XVIII wieku w Kórniku."),
        ("pl", "Nie wiem o tem, czem był ten blizki."),
        ("ru", "В XIX веке, при Александре II."),
    ],
)
def test_small_letters_are_read_as_ordinary_text(code, text):
    language = load_language(code)
    assert language.transcript(text.lower()) == language.transcript(text)
    assert running(language, text.lower()) == running(language, text)


def test_initials_in_capitals_are_still_no_words():
    assert running(load_language("ru"), "ОТ К. С. ПУШКИНА К А. ВОЛКУ") == ["от", "пушкина", "к", "волку"]
