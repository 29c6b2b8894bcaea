"""What players of the segment system write on their sheets, beyond our own labels."""

from rules.engine.sheet import Vocabulary

VOCABULARY = Vocabulary(
    fields={
        "character_class": "kaszt, osztály, klasa, profesja, caste",
        "speed": "gyorsaság, harci sebesség, sebesség, gyors, szybkość, prędkość, combat speed, spd",
        "endurance": "állóképesség, kitartás, állók, áll, wytrzymałość, kondycja, stamina, end",
        "dexterity": "ügyesség, ügy, zręczność, agility, dex",
        "strength": "erő, erőnlét, siła, str",
        "pain_tolerance": "fájdalomtűrés, fájdalomtűrő képesség, odporność na ból, tolerancja bólu, pain",
        "armed": "fegyveres harc, fegyveres, fegyverhasználat, walka bronią, walka z bronią",
        "unarmed": "pusztakezes harc, pusztakezes, puszta kéz, walka wręcz, walka bez broni",
        "aiming": "célzás, célzó harc, celowanie, celność, aim",
        "armour": "vért, vértezet, páncél, páncélzat, zbroja, pancerz, armor",
        "shield": "pajzs, tarcza",
        "bracer": "alkarvédő, karvédő, karwasz, karwasze, bracers",
        "covers": "a vért fedi, fedett testrészek, zbroja chroni, armor covers",
        "weapons": "fegyver, fegyverek, fegyverzet, broń, bronie, uzbrojenie, weapon",
        "powers": "képességek, varázslatok, bájitalok, zdolności, zaklęcia, abilities, spells, potions",
        "wounds": "sebek, sebesülések, sérülések, rany",
        "kind": "típus, fajta, typ, rodzaj, type",
        "blunt": "zúzó, tompa, obuchowa",
        "severity": "súlyosság, kategória, ciężkość",
        "note": "megjegyzés, uwagi",
    },
    values={
        "very_poor": "nagyon rossz, n. rossz, nagyon gyenge, bardzo słaby, bardzo słaba, bardzo słabe,"
        " b. słaby, b. słaba, bardzo zły, bardzo zła, very bad, v. poor",
        "poor": "rossz, gyenge, słaby, słaba, słabe, zły, zła, bad",
        "average": "átlagos, átlag, átl, közepes, przeciętny, przeciętna, przeciętne, średni, średnia,"
        " średnie, avg",
        "good": "jó, dobry, dobra, dobre",
        "very_good": "nagyon jó, n. jó, bardzo dobry, bardzo dobra, bardzo dobre, b. dobry, b. dobra, bdb,"
        " v. good",
        "excellent": "kitűnő, kiváló, doskonały, doskonała, doskonałe, znakomity, znakomita, znakomite",
        "legendary": "legendás, legendarny, legendarna, legendarne",
        "none": "nincs vért, vért nélkül, bez zbroi, brak zbroi, no armor",
        "leather": "bőrvért, bőr, bőrpáncél, skórzana, skórzany, skóra, skórzana zbroja, zbroja skórzana,"
        " leather armor",
        "light": "könnyűvért, könnyű, könnyű páncél, lekka, lekki, lekka zbroja, zbroja lekka, light armor",
        "heavy": "nehézvért, nehéz, nehéz páncél, ciężka, ciężki, ciężka zbroja, zbroja ciężka, heavy armor",
        "head": "fej, głowa",
        "neck": "nyak, szyja",
        "torso": "törzs, felsőtest, tułów, body",
        "arms": "kar, karok, ramiona",
        "hands": "kéz, kezek, dłonie",
        "legs": "láb, lábak, nogi",
        "melee": "közelharci, közelharc, biała",
        "shoot": "lőfegyver, távolsági, strzelecka, ranged",
        "throw": "dobófegyver, dobó, miotana, thrown",
        "ability": "képesség, zdolność",
        "spell": "varázslat, zaklęcie, czar",
        "potion": "bájital, mikstura, eliksir",
        "shadow_dance": "árnytánc, taniec cieni",
    },
)
