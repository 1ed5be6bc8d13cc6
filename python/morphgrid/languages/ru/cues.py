"""Classes of words that tell what kind of number stands near them. Each is a set of lemmas."""

from morphgrid.languages.ru.dictionary import analyses
from morphgrid.languages.ru.tokens import Tokens
from morphgrid.languages.word_lists import word_set

MONTHS = word_set("январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь")
PARTS_OF_PERIOD = word_set("начало середина конец половина треть четверть рубеж зима весна лето осень")
MEASURES = word_set(
    "секунда минута час день сутки неделя месяц год раз человек штука процент градус тысяча миллион миллиард "
    "рубль копейка доллар евро цент фунт гривна франк метр километр сантиметр миллиметр миля верста "
    "грамм килограмм тонна пуд литр гектар балл очко"
)
"""Nouns that follow a cardinal far more often than an ordinal: 5 рублей."""
PROPERTIES = word_set(
    "высота длина ширина глубина толщина диаметр радиус площадь объём вес масса мощность скорость размер "
    "протяжённость расстояние дистанция давление напряжение температура продолжительность вместимость "
    "ёмкость грузоподъёмность численность население количество тираж стоимость цена сумма возраст срок"
)
"""A number after one of these gives its value, and stays in the nominative: высотой пять метров."""
OF_SEVERAL = word_set(
    "автор участник победитель обладатель кавалер лауреат призёр чемпион отец мать большинство половина "
    "список итог результат глава руководитель представитель житель помощь гибель смерть покупка продажа "
    "поставка выпуск постройка потеря"
)
"""A number after one of these is in the genitive: автор пяти книг."""
NUMBERED = word_set(
    "век столетие тысячелетие класс курс этаж место глава том часть степень ряд разряд квартал действие "
    "явление раздел акт сцена песнь тур кабинет подъезд корпус вагон сезон серия раунд тайм созыв съезд "
    "армия дивизия полк батальон рота бригада категория ранг гильдия уровень"
)
"""Nouns that follow an ordinal more often than a cardinal: 1 место is первое место."""
LABELS = word_set("номер параграф страница строка статья пункт рисунок таблица")
"""A number after one of these is a label and counts nothing: номер семнадцать."""
ADDRESSES = NUMBERED | word_set("дом квартира комната палата аудитория офис линия маршрут путь школа версия")
"""A number after these is a label too, unless it counts the next word: в квартире пять комнат."""

_AMOUNTS = (PROPERTIES - {"срок"}) | word_set(
    "число штраф зарплата оклад пенсия плата оплата ставка тариф налог долг доход прибыль бюджет скидка "
    "баланс счёт лимит курс индекс рейтинг оборот деньги стоить платить заплатить потратить получать "
    "составлять составить равняться насчитывать превышать превысить достигать достигнуть достичь дойти "
    "доходить вырасти возрасти расти поднять подняться повысить повыситься увеличить увеличиться упасть "
    "снизить снизиться сократить сократиться уменьшить уменьшиться подорожать подешеветь"
)
_REACH = 7


def is_among(word: str, lemmas: frozenset[str]) -> bool:
    """Return whether the plain word can be a form of one of the lemmas."""
    return any(analysis.normal_form in lemmas for analysis in analyses(word))


def is_near(tokens: Tokens, at: int, lemmas: frozenset[str]) -> bool:
    """Return whether one of the lemmas stands a few words before `at` in the same sentence."""
    for before in range(at - 1, at - 1 - _REACH, -1):
        if tokens[before].kind == "end":
            break
        if is_among(tokens[before].key, lemmas):
            return True
    return False


def speaks_of_amount(tokens: Tokens, at: int) -> bool:
    """Return whether the words before `at` are about a price, a size or a change in one."""
    return is_near(tokens, at, _AMOUNTS)


def is_nominal(word: str) -> bool:
    """Return whether the word is most likely a noun or an adjective. стали and жил are nouns only rarely."""
    return word_class(word) in ("NOUN", "ADJF", "PRTF")


def word_class(word: str) -> str:
    """Return the word's likeliest part of speech, with every verb form as VERB; empty if it is unknown."""
    found = str(analyses(word)[0].tag.POS) if analyses(word) else ""
    return "VERB" if found in ("INFN", "GRND", "PRTS") else found
