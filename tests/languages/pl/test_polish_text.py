import random
from collections import Counter

import pytest

from morphgrid.errors import UserError
from morphgrid.languages.pl import Polish
from morphgrid.languages.pl.abbreviations import UNITS
from morphgrid.languages.pl.dictionary import forms, is_known
from morphgrid.languages.pl.normalize import sentences, transcript
from morphgrid.languages.pl.numerals import CASES, cardinal, ordinal
from morphgrid.languages.unsure import Unsure


def read(text, left_out=None):
    return " | ".join(map(" ".join, sentences(text, Counter() if left_out is None else left_out)))


def table(rows):
    return pytest.mark.parametrize(
        ("text", "said"), [row.strip().split(" = ") for row in rows.strip().split("\n")]
    )


@table("""
    2 córki, 2 synów i 22 koty = dwie córki dwóch synów i dwadzieścia dwa koty
    z 5 dużymi psami = z pięcioma dużymi psami
    bez 21 kobiet = bez dwudziestu jeden kobiet
    o 2 książkach = o dwóch książkach
    w 5 minut = w pięć minut
    widzę 1 osobę = widzę jedną osobę
    1 000 000 ludzi = milion ludzi
    w 3 klasie = w trzeciej klasie
    70. rocznicy = siedemdziesiątej rocznicy
    w 1920 roku = w tysiąc dziewięćset dwudziestym roku
    3 maja 1791 r. rano = trzeciego maja tysiąc siedemset dziewięćdziesiątego pierwszego roku rano
    12.03.2000 r. Potem = dwunastego marca dwutysięcznego roku | potem
    po 1 stycznia = po pierwszym stycznia
    w latach 80. XX w. = w latach osiemdziesiątych dwudziestego wieku
    w XIX wieku = w dziewiętnastym wieku
    Zygmunta III = zygmunta trzeciego
    II wojna. I poszedł = druga wojna | i poszedł
    o 3,5% = o trzy przecinek pięć procent
    do 2 mln zł = do dwóch milionów złotych
    12,50 zł = dwanaście złotych pięćdziesiąt groszy
    $5 = pięć dolarów
    -5°C = minus pięć stopni celsjusza
    20 m2 = dwadzieścia metrów kwadratowych
    o godz. 14:30 = o godzinie czternastej trzydzieści
    5-letni = pięcioletni
    2/3 = dwie trzecie
    np. na ul. Długiej itd. Potem = na przykład na ulicy długiej i tak dalej | potem
    5 m.in. św. Anny = pięć między innymi świętej anny
""")
def test_numbers_and_abbreviations_are_read_in_context(text, said):
    assert read(text) == said


@table("""
    Kosztuje 1300. Daj 2000 na start = kosztuje tysiąc trzysta | daj dwa tysiące na start
    wiosną 2004 i w 2005 = wiosną dwa tysiące czwartego i w dwa tysiące piątym
    między 2001 a 2003 r. = między dwa tysiące pierwszym a dwa tysiące trzecim rokiem
    plan na 2010 r. = plan na dwa tysiące dziesiąty rok
    od 5 do 10 maja = od piątego do dziesiątego maja
    dnia 3.05 i 7 bm. = dnia trzeciego maja i siódmego bieżącego miesiąca
    od 8.30 do 16.00 = od ósmej trzydzieści do szesnastej
    w godz. 9.00-15.00 = w godzinach dziewiąta piętnasta
    około 7 wieczorem = około siódmej wieczorem
    spadło do -12 stopni = spadło do minus dwunastu stopni
    zostało -40 zł = zostało minus czterdzieści złotych
    ma lat 30. = ma lat trzydzieści
    moda lat 30. = moda lat trzydziestych
    Anna (22 l.) kupiła 2 l mleka = anna dwadzieścia dwa lata kupiła dwa litry mleka
    7-mioletni, 10-cio osobowa, 1,5-roczny = siedmioletni dziesięcioosobowa półtoraroczny
    9%-owy ocet = dziewięcioprocentowy ocet
    w wysokości 300 zł = w wysokości trzystu złotych
    w sumie 300 zł = w sumie trzysta złotych
    o około 5% = o około pięć procent
    nie przekracza 2 kg = nie przekracza dwóch kilogramów
    ma 2.500 pkt = ma dwa tysiące pięćset punktów
    ma 2 dzieci = ma dwoje dzieci
    do 2 klasy = do drugiej klasy
    w 12. min = w dwunastej minucie
    zgodnie z art. 5 ust. 2 = zgodnie z artykułem piątym ustęp drugi
    80 km/h i 5 zł/kg = osiemdziesiąt kilometrów na godzinę i pięć złotych za kilogram
    wykład prof. dr. Jana Kota = wykład profesora doktora jana kota
    z prof. Anną Kot = z profesor anną kot
    na ul. długiej u prof. nowaka = na ulicy długiej u profesora nowaka
    przy ul mickiewicza stoi ul = przy ulicy mickiewicza stoi ul
    dom prof. Barbary Skargi = dom profesor barbary skargi
    lata 90-te i 90-tych = lata dziewięćdziesiąte i dziewięćdziesiątych
    Kupił za 2000. Mija 31.12 = kupił za dwa tysiące | mija trzydziestego pierwszego grudnia
    dzieci od lat 7 płacą = dzieci od lat siedmiu płacą
    Zajął 2 miejsce = zajął drugie miejsce
    z 7-proc. obniżką = z siedmioprocentową obniżką
    ma 5 letnią córkę = ma pięcioletnią córkę
    w godz. od 8.00 do 9.00 = w godzinach od ósmej do dziewiątej
    w ZUS-ie = w zusie
    Pensja spadła do 1800 = pensja spadła do tysiąca ośmiuset
    Cena wzrosła z 1500 do 2000 = cena wzrosła z tysiąca pięciuset do dwóch tysięcy
    Przyjadę 14.03 = przyjadę czternastego marca
    Grupa 5 osób wyszła = grupa pięciu osób wyszła
    Wydano 1500 egz. książki = wydano tysiąc pięćset egzemplarzy książki
""")
def test_the_words_around_a_number_decide_its_kind_and_case(text, said):
    assert read(text) == said


@pytest.mark.parametrize(
    "text",
    [
        "śmierć 5 osób",
        "czynne do 15",
        "ceny rosły od 2000",
        "jest 14.03",
        "waga 5 kg",
        "wygrali 21:15",
        "wersja 1.2",
        "dzwoń 601234567",
        "Kot -5 pkt",
        "w motywie 7 nowego prawa",
        "warianty I-IV",
        "ranni są piloci, a z pilotów ocalało 21",
    ],
)
def test_a_doubtful_number_is_left_out_and_counted(text):
    left_out = Counter()
    assert "|" in read(f"{text}, tak", left_out)
    assert left_out == {"doubtful number": 1}


@table("""
    w tem niema nic = w tym nie ma nic
    Marya z dobremi ludźmi = maria z dobrymi ludźmi
    jéj historja, lekcya = jej historia lekcja
    iak móy oyciec y ia = jak mój ojciec i ja
    niechcę odemnie, jabym z niemi = nie chcę ode mnie ja bym z nimi
    ztąd blizko = stąd blisko
""")
def test_old_spelling_is_modernised(text, said):
    assert read(text) == said


@pytest.mark.parametrize(
    "text",
    [
        "niema scena",
        "byli niemi",
        "potem z bratem na ziemi",
        "ten mem",
        "Betty i Max",
        "ich Zypcio",
    ],
)
def test_modern_words_that_look_old_or_foreign_stay(text):
    assert read(text) == text.lower()


@pytest.mark.parametrize(
    "text", ["\ufeffsąd\r\n", "sa\u0328d", "są\xadd", "s\u200bąd\xa0", "s&#261;d", "sąd[12]"]
)
def test_encodings_leave_no_trace(text):
    assert read(text) == "sąd"


def test_look_alikes_and_stress_marks_give_the_plain_word():
    assert read("k\N{CYRILLIC SMALL LETTER O}t wo\u0301z ma\u0301ma") == "kot wóz mama"


@pytest.mark.parametrize(
    ("middle", "cause"),
    [
        ("c'est la vie", "foreign word"),
        ("привет", "foreign word"),
        ("<s>", "special symbol"),
        ("#0", "special symbol"),
        ("mp3", "number"),
        ("A.", "initial"),
    ],
)
def test_what_is_left_out_is_counted_and_parts_its_neighbours(middle, cause):
    left_out = Counter()
    assert read(f"rzekł {middle} cicho", left_out) == "rzekł | cicho"
    assert set(left_out) == {cause}


@pytest.mark.parametrize("digit", "²①")
def test_a_superscript_or_circled_digit_after_a_date_is_not_its_year(digit):
    words = transcript(f"Było to dnia 3.05. {digit} Potem wyjechał")
    assert words == ["było", "to", "dnia", "trzeciego", "maja", "potem", "wyjechał"]


def test_a_transcript_is_read_whole_or_refused():
    assert transcript("Mam 2 psy. The Times!") == ["mam", "dwa", "psy", "the", "times"]
    with pytest.raises(UserError, match="szum"):
        transcript("rzekł [szum] tak")


@table("""
    rzekł привет Müller = rzekł привет? müller?
    super 😀 film = super film
    plik mp3 i 007 = plik mp? trzy? i zero? zero? siedem?
    A. Nowak & syn = a? nowak i? syn
    wygrali 2:0 = wygrali dwa? zero?
    czynne do 15 = czynne do piętnastu?
""")
def test_a_transcript_keeps_what_cannot_be_read_and_marks_it(text, said):
    assert " ".join(word + "?" * isinstance(word, Unsure) for word in transcript(text)) == said


def test_the_dictionary_agrees_with_every_numeral_form():
    for value in [*range(2, 20), *range(20, 100, 10), *range(100, 1000, 100)]:
        for case in CASES:
            for gender in ("m1", "m3", "f", "n"):
                for (word,) in (cardinal(value, case, gender), ordinal(value, case, gender)):
                    assert any({case, gender} <= form.values for form in forms(word)), (word, case, gender)


def test_every_unit_declines():
    for unit in UNITS:
        for lead in ("1", "2", "5", "1,5", "do 2"):
            assert all(map(is_known, transcript(f"{lead} {unit}")))
        for lead, values in (("ku 2", {"pl", "dat"}), ("przed 1", {"sg", "inst"}), ("przy 5", {"pl", "loc"})):
            noun = transcript(f"{lead} {unit}")[1 if (lead, unit) == ("przed 1", "tys") else 2]
            assert any(values <= form.values for form in forms(noun)), (lead, noun)


def test_any_text_gives_words_of_the_alphabet():
    pieces = "0 1 5 31 1920 2000 007 3,5 1.2.3 9999999999999999 14:30 5-ty XIX I w r . , - % zł $ m ² o maja"
    pieces += " lat roku godz św ul é ß İ ½ ٣ ' \u0301 tem niema y latach Jan § nr tys <unk>"
    pieces += " 9.00 3.05 -5 l do i między 2,5-letni 6-cio letni ZUS-u PRL-u prof art / 1/2 20 ( ) ,"
    rng, checked = random.Random(0), 0
    for _ in range(3000):
        text = "".join(
            rng.choice(pieces.split()) + rng.choice(["", " ", " "]) for _ in range(rng.randint(1, 6))
        )
        for sentence in sentences(text, Counter()):
            assert all(word and set(word) <= set(Polish.alphabet) for word in sentence), text
            checked += 1
        assert "<" in text or all(word.isalpha() for word in transcript(text)), text
    assert checked > 1000
