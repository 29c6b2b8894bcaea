"""The ordinary names of weapons and armour, sorted into families.

Each ruleset's `Vocabulary.usual` says what a family counts as under its rules.
"""

import re
from functools import lru_cache

from characters.importing.words import NOT, Patterns, words_of

_BOW = "íj|íjak|íjat|íja|???*íj|łuk|łuki|łukiem|*bow|*bows"
_SWORD = "*kard|miecz*|sword*"
_ARMOUR = "*vért|*vértezet|*páncél|*páncélzat|zbroj*|pancerz*|armour|armor"
_MAIL = "láncing*|láncvért*|láncpáncél*|sodrony*|kolczug*|kolcza|mail|maille|chainmail|hauberk"

# The first that matches wins, so `throwing axe` must come before `axe`.
_FAMILIES = {
    "potion": "*bájital*|???*ital|???*italok|*főzet*|elixír*|mikstur*|eliksir*|potion*|draught*",
    "sundries": "nyíl|nyilak|nyílvessző|nyílvesszők|tegez|hüvely|*csizma|*kesztyű|*sisak|köpeny|*szíj|öv,"
    " *sátor|*doboz|dobókock*,"
    " strzały|strzał|bełty|bełtów|kołczan|pochwa|osełka|buty|rękawice|hełm|płaszcz|pas|cięciwa|kule,"
    " arrows|bolts|quiver|sheath|scabbard|whetstone|boots|gloves|helm|helmet|cloak|belt|oil|string",
    "shield": "*pajzs|*pajzsa|*pajzsot|tarcza|tarczą|tarczę|puklerz*|pawęż*|*shield|buckler|pavise|targe",
    "bracer": "*karvédő*|karvas*|karwasz*|bracer*|vambrace*",
    "plate": "lemez*|*lemezvért*|*lemezpáncél*|mellvért*|félvért*|teljesvért*|lovagi *vért|*páncél,"
    " płyt*|półpłyt*|kirys*|napierśnik*|plate|platemail|breastplate|cuirass|splint*,"
    f" nehéz|ciężk*|heavy {_MAIL}",
    "mail": f"{_MAIL}|pikkely*|brigantin*|łuskow*|brygantyn*|lamel*|karacen*|brigandine|byrnie,"
    f" lánc*|chain|scale|ring {_ARMOUR}|shirt|ing",
    "leather": "*bőrvért*|*bőrpáncél*|bőrzeke|bőrmellény|gambe?on*|skórznia|przeszywanic*"
    "|aketon|jerkin|leathers,"
    f" *bőr*|skór*|leather|hide|padded|studded|steppelt|pikowan* {_ARMOUR}|kurt*|kaftan|kubrak|zeke",
    "clothes": f"*ruha|*ruházat|köntös|szat?|ubrani*|strój|clothes|clothing|robe|robes {_ARMOUR}",
    "thrown": "dobó*|hajító*|gerely*|s?uriken*|bumeráng*|rzucania|miotan*|rzutk*|oszczep*|throwing|thrown,"
    " javelin*|dart|darts|bola|bolas|boomerang*",
    "crossbow": "*számszeríj*|nyílpuska|kusz?|arbalet*|arbalest*|crossbow*",
    "pistol": "*pisztoly*|pistol*|krócic*|revolver*|rewolwer*",
    "long gun": "*puska|muskéta*|karabély*|muszkiet*|arkebuz*|rusznic*|strzelb*|garłacz*|musket*|rifle*,"
    " arquebus*|blunderbuss*|palna|firearm*",
    "sling": "parittya*|csúzli*|fúvócső*|proca|dmuchaw*|sling|slingshot|blowgun|blowpipe",
    "long bow": f"hosszúíj*|longbow*|warbow*, hosszú|długi*|long {_BOW}",
    "bow": _BOW,
    "great club": "kétkezes|dwuręczn*|great *buzogány|*kalapács|*pöröly|młot*|maczug*|*hammer|club|mace,"
    " maul|greatclub",
    "great weapon": "kétkezes*|pallos*|dwuręczn*|dwurak*|espadon*|flamberg*|claymore*"
    "|zweihander*|greatsword*,"
    f" greataxe*|2h, two handed|hander, great {_SWORD}|axe",
    "staff": "bot|??*bot|kostur*|kij|laska|staff|quarterstaff",
    "polearm": "*lándzsa*|*dárda*|alabárd*|pika|kopja|szigony*|*kasza|włóczni*|halabard*|glewi*|kopia|kosa,"
    " berdysz*|rohatyn*|trójząb|drzewcow*|spear*|halberd*|pike|glaive*|lance|trident|scythe|poleaxe|polearm*",
    "club": "*buzogány*|*kalapács*|*pöröly*|*bunkó*|furkós*|husáng*|csép*|maczug*|buław*"
    "|buzdygan*|młot*|pałka,"
    " morgenstern*|morgensztern*|kiścień|cep|mace*|club*|*hammer*|cudgel*|flail*|morningstar*, morning star",
    "dagger": "*tőr|*tőrök|*tőrt|*tőre|*kés|*kések|*kést|bicska|sztylet*|nóż|noże|puginał*|kordzik*|lewak*,"
    " dagger*|*knife|knives|dirk*|stiletto*",
    "sword": "*kard|*kardok|*kardot|*kardja|*szablya*|rapír*|*penge|*balta*|*bárd|*fejsze*|szekerce*|fokos*,"
    " *csákány*|handzsár*|ostor*|korbács*|miecz*|szabl*|rapier*|szpad*|topór|topor*|siekier*|tasak*|kord,"
    " pałasz*|bułat*|sejmitar*|czekan*|nadziak*|bicz|jednoręczn*|półtorak*|*sword|*swords|sabre*|saber*,"
    " scimitar*|cutlass*|falchion*|katana*|*axe|*axes|hatchet*|blade|blades|whip|sarló*|sierp*|sickle*",
}
FAMILIES = {family: Patterns(patterns) for family, patterns in _FAMILIES.items()}
_CLAUSE = re.compile(r"[,;:()]| [-–—+] | (?:with|and|in|z|ze|w|i|és) ", re.I)


@lru_cache(maxsize=4096)
def family_of(text: str, label: str = "") -> str | None:
    """The family of the first thing that the text names. The label helps with `Armour: leather`."""
    head, bracket, remark = text[:300].partition("(")
    clauses = [words_of(clause) for clause in _CLAUSE.split(head)]
    if bracket and len(words_of(remark)) <= 2:  # `sword (two-handed)`
        clauses.insert(0, clauses[0] + words_of(remark))
    clauses += [words_of(clause) for clause in _CLAUSE.split(remark)]
    clauses = [words for words in clauses if words and NOT.isdisjoint(words)]
    for words in (*clauses, *(words + words_of(label) for words in clauses[:1] if label)):
        if family := next((family for family, known in FAMILIES.items() if known.match(words)), None):
            return family
    return None
