"""What players of the segment system write on their sheets, beyond our own labels."""

from rules.engine.sheet import Vocabulary

VOCABULARY = Vocabulary(
    fields={
        "character_class": "kaszt, osztály, kasztja, klasa, profesja, klasa postaci, caste, profession",
        "speed": "gyorsaság, harci sebesség, sebesség, gyors, szybkość, prędkość, combat speed, spd",
        "endurance": "állóképesség, kitartás, állók, áll, wytrzymałość, kondycja, stamina, end",
        "dexterity": "ügyesség, ügy, zręczność, agility, dex",
        "strength": "erő, erőnlét, siła, str",
        "pain_tolerance": "fájdalomtűrés, fájdalomtűrő képesség, odporność na ból, tolerancja bólu, pain",
        "armed": "fegyveres harc, fegyveres, fegyverhasználat, fegyverforgatás, walka bronią, walka z bronią,"
        " armed fighting, weapon skill",
        "unarmed": "pusztakezes harc, pusztakezes, puszta kéz, pusztakéz, pusztakezi harc, walka wręcz,"
        " walka bez broni, hand to hand, brawling",
        "aiming": "célzás, célzó harc, celowanie, celność, strzelanie, aim, marksmanship",
        "armour": "vért, vértezet, páncél, páncélzat, vértje, vértek, páncélja, zbroja, pancerz, armor",
        "shield": "pajzs, pajzsa, tarcza",
        "bracer": "alkarvédő, karvédő, karwasz, karwasze, bracers",
        "covers": "a vért fedi, fedett testrészek, zbroja chroni, armor covers",
        "weapons": "fegyver, fegyverek, fegyverzet, fegyvere, fegyverei, lőfegyver, lőfegyverek, dobófegyver,"
        " dobófegyverek, közelharci fegyver, közelharci fegyverek, távolsági fegyver, távolsági fegyverek,"
        " elsődleges fegyver, másodlagos fegyver, broń, bronie, uzbrojenie, oręż, broń biała,"
        " broń dystansowa,"
        " broń miotana, weapon, weaponry, main weapon, primary weapon, secondary weapon, melee weapons,"
        " ranged weapons, melee weapon, ranged weapon",
        "powers": "képességek, képesség, képességei, kasztképességek, különleges képességek, varázslatok,"
        " varázslat, varázslatai, ismert varázslatok, mágia, bájitalok, bájital, italok, zdolności,"
        " zdolności specjalne, moce, zaklęcia, znane zaklęcia, czary, magia, mikstury, eliksiry, abilities,"
        " special abilities, class abilities, spells, known spells, spells known, magic, potions",
        "wounds": "sebek, sebesülések, sérülések, rany",
        "kind": "típus, fajta, typ, rodzaj, type",
        "blunt": "zúzó, tompa, obuchowa",
        "segments": "szegmens, szegmenses, szegm, segment, segmenty, segmentów",
        "uses": "használat, alkalom, db, użycia, użyć, szt",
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
        "shoot": "lőfegyver, lőfegyverek, távolsági, távolsági fegyver, távolsági fegyverek, strzelecka,"
        " broń dystansowa, ranged, ranged weapon, ranged weapons",
        "throw": "dobófegyver, dobófegyverek, dobó, miotana, broń miotana, thrown",
        "ability": "képesség, képességek, képességei, kasztképességek, különleges képességek, zdolność,"
        " zdolności, zdolności specjalne, abilities, special abilities, class abilities",
        "spell": "varázslat, varázslatok, varázslatai, ismert varázslatok, mágia, zaklęcie, zaklęcia,"
        " znane zaklęcia, czar, czary, magia, spells, known spells, spells known, magic",
        "potion": "bájital, bájitalok, italok, mikstura, mikstury, eliksir, eliksiry, potions",
        "shadow_dance": "árnytánc, taniec cieni",
    },
    usual={
        "melee": "dagger, sword, club, great club, great weapon, staff, polearm",
        "shoot": "bow, long bow, crossbow, sling, pistol, long gun",
        "throw": "thrown",
        "blunt": "club, great club, staff",
        "none": "clothes",
        "leather": "leather",
        "light": "mail",
        "heavy": "plate",
        "shield": "shield",
        "bracer": "bracer",
        "potion": "potion",
    },
    gear=("weapons", "armour", "shield", "bracer", "powers"),
)
