import unicodedata

import pytest

from core.collation import by_name
from core.messages import LANGUAGES, speaking


def in_order(language, names):
    with speaking(language):
        return by_name(reversed(names)) == by_name(sorted(names)) == names


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "names",
    [
        ["Lutek", "Łada", "Zofia", "Źrebak", "Żaneta"],
        ["Wolf", "Wolf 2", "wolf 3", "Wolf 10", "Wolfram"],
        ["ada", "Ada", "Áda", "Adam", "Éva", "Ezra", "Søren", "Sven", "Иван"],
        ["", "(nobody)", "7", "12", "Ada"],
        ["Lutek", unicodedata.normalize("NFD", "Ńa"), "Olga"],
    ],
)
def test_the_order_that_every_reader_expects(language, names):
    assert in_order(language, names)


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("hu", ["Cukor", "Csaba", "Dzur", "Dzsenifer", "Gizi", "Gyula", "Suta", "Szabó", "Zoltán", "Zsófi"]),
        ("hu", ["Ódor", "Olga", "Ozor", "Ödön", "Őrs", "Örvény", "Uzon", "Ünige"]),
        ("hu", ["Kasza", "Kassza", "Kaszt", "Kaszu"]),
        ("pl", ["Csaba", "Cukor", "Ćma", "Olga", "Ozor", "Ódor", "Szymon", "Ścibor"]),
        ("en", ["Csaba", "Cukor", "Ödön", "Ódor", "Olga"]),
    ],
)
def test_each_language_has_its_own_alphabet(language, names):
    assert in_order(language, names)
