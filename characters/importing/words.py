"""What sheets say in any ruleset, beside the fields: names, headings, stories and small words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from core.messages import LANGUAGES, Message
from core.messages import gettext_lazy as _

WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(WORD.findall(unicodedata.normalize("NFKD", text).casefold().replace("ł", "l")))


def words_of(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text[:300])]


def spellings(label: object) -> list[str]:
    """A label in each language."""
    if isinstance(label, Message):
        return ["".join(map(str, label.parts(language))) for language in LANGUAGES]
    return [str(label)]


def folded(*words: object) -> frozenset[str]:
    return frozenset(fold(spelling) for word in words for spelling in spellings(word))


class Patterns:
    """Words to look for, with commas between. `*` is any letters, `?` one letter, and `|` means or.

    A pattern of several words matches when all of them are there, in any order.
    """

    def __init__(self, patterns: str) -> None:
        each = ("".join(map(self._somewhere, pattern.split())) for pattern in patterns.split(","))
        self._source = "|".join(each)

    @staticmethod
    def _somewhere(word: str) -> str:
        plain = WORD.sub(lambda found: fold(found[0]), word)
        return r"(?=.*\b(?:{})\b)".format(plain.replace("*", r"\w*").replace("?", r"\w"))

    def match(self, words: Iterable[str]) -> bool:
        return bool(re.match(self._source, " ".join(words)))


YES = folded(_("yes"), "y", "true", "1", "x", "igen", "i", "van", "igaz", "tak", "t", "jest", "prawda")
NO = folded(
    _("no"), "n", "false", "0", "none", "nothing", "n/a", "nem", "nincs", "nincsen", "nincsenek", "hamis",
    "semmi", "nem visel", "nem hord", "nie", "brak", "nie ma", "fałsz", "nie posiada", "nie nosi", "żadna",
)  # fmt: skip
NOT = folded(
    "no", "not", "none", "without", "never", "nem", "nincs", "nincsen", "nélkül", "nie", "brak", "bez"
)
UNKNOWN = folded("unknown", "ismeretlen", "nem ismert", "titok", "nieznane", "nieznany", "nie pamięta")
AND = re.compile(r" (?:and|és|meg|valamint|i|oraz|[&+/]) ", re.I)

FIELDS = {
    "name": "név, neve, karakternév, karakter neve, karakter, teljes név, teljes neve, keresztnév,"
    " utónév, imię, pełne imię, imię i nazwisko, imię postaci, imiona, miano, godność, nazwa,"
    " nazwa postaci, postać, character, character name, character's name, full name, first name,"
    " given name, forename",
    "npc": "NJK, BN",
    "surname": "nazwisko, nazwisko rodowe, last name, family name",
    "leading_surname": "vezetéknév, vezetékneve, családnév",  # Hungarian puts it before the given name
    "gear": "felszerelés, felszerelése, felszerelések, tárgyak, ingóságok, holmik, fegyverek és vértek,"
    " fegyverek és felszerelés, fegyverzet és vértezet, ekwipunek, ekwipunek postaci, wyposażenie,"
    " rynsztunek, ruházat, öltözet, ubiór, clothing,"
    " przedmioty, dobytek, inwentarz, ekw, eq, broń i zbroja, broń i pancerz, broń i ekwipunek, equipment,"
    " inventory, items, kit, possessions, belongings, weapons and armour, weapons and armor,"
    " weapons & armour,"
    " weapons & armor, arms and armour, weapons and equipment, weapons and gear",
}
# These head a name on some sheets, and a description on those that have given the name already.
VAGUE = folded("character", "karakter", "postać")

TOPICS = {
    # Prose follows, in which a label and a colon are most likely part of a sentence.
    "story": "előtörténet, előtörténete, történet, története, háttér, háttértörténet, élettörténet, múlt,"
    " jellem, jelleme, jellemzés, személyiség, külső, külseje, kinézet, kinézete, megjelenés, leírás,"
    " karakter leírása, karakter története, megjegyzés, egyéb, idézet, mottó, példareag, historia,"
    " historia postaci, życiorys, biografia, przeszłość, opis, opis postaci, wygląd, charakter, osobowość,"
    " ciekawostki, uwagi, inne, cytat, backstory, back story, background, history, story, biography, bio,"
    " personality, appearance, description, character history, character description, notes, other, trivia,"
    " quote, sample post, writing sample",
    # Somebody else is described, with a name and figures of their own.
    "others": "család, családja, szülők, apja, anyja, testvérek, familiáris, háziállat, állattárs, rodzina,"
    " rodzice, ojciec, matka, rodzeństwo, chowaniec, zwierzę, zwierzak, towarzysz, family, parents, father,"
    " mother, siblings, familiar, pet, companion, animal companion, játékos, gracz, player, kapcsolatok,"
    " relacje, relationships,"
    # Where the rules have mounts, these are fields instead.
    " hátas, hátasa, lova, wierzchowiec, koń, mount, horse, steed",
    # A short fact that no ruleset uses.
    "fact": "faj, faja, kor, kora, életkor, nem, neme, magasság, súly, testsúly, haj, hajszín, szem,"
    " szemszín,"
    " becenév, származás, születési hely, vallás, foglalkozás, pénz, vagyon, arany, nyelvek, rasa, wiek,"
    " płeć,"
    " wzrost, waga, włosy, oczy, przydomek, pseudonim, pochodzenie, wyznanie, zawód, pieniądze, złoto,"
    " języki,"
    " race, age, sex, gender, height, weight, hair, eyes, nickname, alias, origin, birthplace, religion,"
    " occupation, alignment, money, gold, languages, mana, xp",
}
SECTIONS = Patterns(
    "*tulajdonság*, *érték, *értékek, *értékei, *adatok, *adatai, *képzettség*, *jártasság*, *képesség*,"
    " *jellemző*, *információ*, statok, harc, harci, harcmodor, *alapok, fizikum, fizikai, szellemi,"
    " általános,"
    " gyengeség*, erősség*, előnyök, hátrányok, *fejezet, atrybuty, cechy, statystyki, staty, współczynniki,"
    " parametry, umiejętności, zdolności, biegłości, dane, informacje, podstaw*, mechani*, walka, bojowe,"
    " fizyczne, umysłowe, metryczka, ogólne, wady, zalety, słabości, rozdział, stats, statistics, attributes,"
    " abilities, skills, traits, grades, basic*, general, info, information, details, combat, fighting,"
    " physical, mental, profile, vitals, proficiencies, strengths, weaknesses, flaws, chapter, overview,"
    " szereplők, karakterek, csapat, ellenfelek, njk k, postacie, drużyna, przeciwnicy, characters, party,"
    " npcs, cast, roster, enemies,"
    " special, moves, style, training, talents, feats, scores, figures, numbers, data, features, extras"
)
# Around a name in a heading.
TITLE = re.compile(
    r"\b(?:karakterlap(?:ja)?|adatlap(?:ja)?|karta postaci|kp|character (?:sheet|profile|application))\b",
    re.I,
)
