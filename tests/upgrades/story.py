"""What a GM and two players do with a release, through its API: a little of all that it can store.

The dice differ at each telling, so everyone is hard to kill, and blows that must land have entered dice.
"""

ORS, LUCJA, HEX, ZOE, PAL = "Őrs", "Łucja: the Bold", "c0ffee123456", "Zoë", "Pál"
PLAYED = ("Finished", "Drafted", "Undone")  # the fights that players took part in
TOUGH = {
    "segments": {"pain_tolerance": "legendary", "endurance": "legendary", "speed": "legendary"},
    "fallathan": {"hp": 9000, "dexterity": 700},
}
GIFTS = {
    ORS: {"riding": 5},
    LUCJA: {"predisposition": "magical", "main": "elements", "willpower": 800},
    HEX: {"main": "crossbows", "weapon": "crossbow", "ammunition": 9},
}
SURE = {"segments": {"attack": [10, 10], "defence": [1, 1]}, "fallathan": {"hit": [60]}}


class Campaign:
    """`api(path, body, method, token)` sends a request and returns the reply's JSON."""

    def __init__(self, api, ruleset, language):
        self.api, self.ruleset, self.fallathan = api, ruleset, ruleset == "fallathan"
        made = api("campaigns/", {"name": ruleset.title(), "ruleset": ruleset, "language": language})
        self.path = f"campaigns/{made['id']}/"
        self.ids = {name: self.character(name) for name in (ORS, LUCJA, HEX, ZOE, PAL)}
        self.ids["Wolf"] = self.character("Wolf", npc=True)
        self.player = self.token("player", "First", ORS, LUCJA, ZOE, PAL)
        self.second = self.token("player", "Second", HEX)
        self.moderator = self.token("moderator", "Third")
        lost = api(self.path + "links/", {"role": "moderator", "name": "Revoked"})
        api(f"links/{lost['id']}/revoke/", {})
        api(self.path + "proposals/", {"name": "Hopeful", "sheet": TOUGH[ruleset]}, token=self.player)
        if self.fallathan:
            api(self.path + "house-rules/", {"area_share": 40, "healing": 150}, "PUT")
            api(self.path + "mounts/", {"rider": self.ids[ORS], "sheet": {"name": "Grom", "type": "heavy"}})

    def character(self, name, **more):
        sheet = TOUGH[self.ruleset] | (GIFTS.get(name, {}) if self.fallathan else {})
        return self.api(self.path + "characters/", {"name": name, "sheet": sheet, **more})["id"]

    def token(self, role, name, *played):
        link = {"role": role, "name": name, "characters": [self.ids[each] for each in played]}
        link = self.api(self.path + "links/", link)
        return self.api(f"links/{link['id']}/tokens/", {"name": "Bot"})["token"]

    def blow(self, target, sure=False, **more):
        kind = {"do": "attack"} if self.fallathan else {"do": "melee", "severity": 1}
        return kind | {"target": target} | ({"dice": SURE[self.ruleset]} if sure else {}) | more


class Fight:
    def __init__(self, campaign, name, **options):
        self.campaign, self.blow = campaign, campaign.blow
        self.path = f"fights/{campaign.api(campaign.path + 'fights/', {'name': name})['id']}/"
        self("setup/", {"options": options}, "PATCH")
        self.bring(ORS, LUCJA, HEX)
        self(
            "combatants/", {"characters": [campaign.ids["Wolf"]], "count": 2, "side": "Pack", "veiled": True}
        )
        self.add("Lurker", hidden=True)

    def __call__(self, path, *request, **options):
        return self.campaign.api(self.path + path, *request, **options)

    def bring(self, *names):
        self("combatants/", {"characters": [self.campaign.ids[name] for name in names], "side": "Guards"})

    def add(self, name, **more):
        self("combatants/", {"name": name, "side": "Pack", "sheet": TOUGH[self.campaign.ruleset], **more})

    def declare(self, who, *actions, **more):
        """As the GM."""
        self("declarations/", {"who": who, "actions": actions, **more})

    def post(self, who, *actions, **more):
        """As their player."""
        token = self.campaign.second if who == HEX else self.campaign.player
        self("declarations/", {"who": who, "actions": actions, **more}, token=token)

    def step(self, kind, who, **more):
        self("steps/", {"gm": kind, "who": who, **more})

    def publish(self, narration=""):
        self("resolve/", {})
        self("publish/", {"narration": narration})

    def newest(self):
        return self("history/?undoable=true")["results"][0]["id"]

    def undo(self, back_to):
        self("undo/", {"back_to": back_to, "reason": "A slip"})


def finished(campaign):
    """Every kind of step, an amended round, and losses that stay on the sheets."""
    options = {"mode": "full"} if campaign.fallathan else {"order": "initiative"}
    fight, blow = Fight(campaign, "Finished", **options), campaign.blow
    fight("start/", {"narration": "Dusk."})
    fight.step("effect", ORS, name="dazzled", rounds=3, modifier=-1)
    fight.step("position", LUCJA, position="On the bridge")
    fight.post(ORS, blow("Wolf 1"), link="https://forum.example/t/1#p2")
    fight.declare("Wolf 1", blow(LUCJA, sure=True))
    fight.declare("Lurker", blow(HEX, sure=True))
    if campaign.fallathan:
        fight.declare("Wolf 2", blow(ORS, sure=True, at_mount=True))
        fight.declare(HEX, {"do": "reload"}, {"do": "shoot", "target": "Wolf 2"})
        fight.post(LUCJA, {"do": "cast", "area": True, "target": "Wolf 1", "targets": ["Wolf 2"]})
        fight.step("test", ORS, attribute="strength", mount=True, against="Wolf 2", purpose="the gate")
    else:
        fight.post(HEX, facing="Wolf 1", defence={"how": "parry", "extra": 1})
        fight.post(LUCJA, {"do": "spell", "name": "Frost", "target": "Wolf 2", "lasting": True, "rounds": 2})
    fight("resolve/", {})
    fight.step("ruling", "Lurker", action=1, unseen=True)
    fight.step("ruling", "Wolf 1", action=1, harm=300 if campaign.fallathan else 2, reason="A deep bite")
    fight.publish("Round *one*.")

    fight.step("reveal", "Lurker")
    fight.step("veil", "Wolf 1", veiled=False)
    fight.step("lift", ORS, name="dazzled")
    figures = {"hp": 8000} if campaign.fallathan else {"fatigue": 1}
    fight.step("correction", HEX, figures=figures, sheet={"armour": "light"}, reason="Miscounted")
    fight.step("leave", "Wolf 2", reason="It runs off")
    fight("declarations/repeat/", {"names": [ORS]})
    fight("declarations/attack/", {"names": ["Wolf 1", "Lurker"], "target": HEX})
    fight.publish()
    fight.undo(fight.newest())
    fight.step("ruling", ORS, action=1, result="miss", reason="Out of reach")
    fight.publish("Amended.")
    fight("rounds/1/narration/", {"narration": "Round *one*, retold."}, "PUT")

    losses = [loss["key"] for loss in fight("losses/")["losses"] if loss["name"] != "Wolf"]
    assert len(losses) >= (4 if campaign.fallathan else 1), losses
    fight("end/", {"keep": losses, "narration": "Over."})


def drafted(campaign):
    """A round that waits to be published, changed in every way since its dice were seen."""
    options = {"damage": "margin"} if campaign.fallathan else {"hits": "honour", "wounds": "honour"}
    fight, blow = Fight(campaign, "Drafted", **options), campaign.blow
    fight("", {"secret_declarations": campaign.fallathan, "notes": "The Lurker waits."}, "PATCH")
    # This NPC's name is another combatant's id.
    double = next(one["key"] for one in fight("start/", {})["combatants"] if one["name"] == ORS)
    fight.add(double)
    fight.post(ORS, blow(double))
    fight.declare(double, blow(LUCJA))
    fight.publish()

    fight("", {"deadline": "2999-01-01T12:00:00Z"}, "PATCH")
    # A rolled initiative would differ in a restored campaign, where the open round has new dice.
    fight.add("Shade", hidden=True, start={"initiative": 1})
    fight.post(ORS, blow("Wolf 2"))
    fight.post(ORS, blow("Wolf 1"))
    fight.post(HEX, blow("Wolf 1"))
    fight("declarations/withdraw/", {"who": HEX}, token=campaign.second)
    fight.declare("Wolf 1", blow(LUCJA, sure=True))
    fight.declare("Wolf 2", blow(ORS))
    fight.declare("Lurker", blow(ORS, sure=True))
    fight.declare(double, blow(HEX))
    if campaign.fallathan:
        fight.post(LUCJA, {"do": "cast", "area": True, "targets": ["Wolf 2", double]})
        fight.declare("Shade", {"do": "heal", "target": "Wolf 1"})
        fight.step("test", LUCJA, attribute="luck", against=double, purpose="the rope")
    else:
        fight.post(LUCJA, facing=double)
    fight("resolve/", {})
    fight("declarations/order/", {"names": ["Wolf 1", LUCJA]})
    fight("admit/", {"who": HEX})
    fight.post(HEX, {"do": "flee"} if campaign.fallathan else blow("Wolf 2"))
    fight.step("ruling", ORS, action=2, reroll=1, modifiers=[{"name": "mud", "value": -1}], reason="Cocked")
    fight.step("ruling", "Wolf 2", action=1, reroll=1, reason="Mistaken")
    fight.undo(fight.newest())
    fight.step("ruling", double, action=1, dice=SURE[campaign.ruleset])
    fight.step("ruling", "Lurker", action=1, unseen=True)
    token = None if campaign.fallathan else campaign.player
    question = fight("questions/", token=token)["results"][0]
    fight(f"questions/{question['key']}/answer/", {"value": question["value"]}, token=token)
    assert {each["answered"] for each in fight("questions/")["results"]} == {True, False}


def undone(campaign):
    """Undone from round 4 to round 1, which is published again. Players' declarations wait in 2, 3 and 4.

    All four joins are undone. Another Rat and Zoë then join; the Ghost and Pál never come back.
    """
    fight, blow = Fight(campaign, "Undone"), campaign.blow
    fight("start/", {})
    fight.add("Rat")
    first_join = fight.newest()
    fight.add("Ghost")
    fight.bring(ZOE, PAL)
    for _round in (1, 2, 3):
        fight.post(ORS, blow("Rat"))
        fight.post(HEX, blow("Ghost"))
        fight.post(ZOE, blow("Wolf 1"))
        fight.post(PAL, blow("Wolf 2"))
        fight.declare("Rat", blow(ZOE))
        if campaign.fallathan:
            fight.post(LUCJA, {"do": "cast", "area": True, "targets": ["Rat", "Ghost", "Wolf 1"]})
        else:
            fight.post(LUCJA, facing="Ghost" if _round == 2 else "Rat")
        fight("declarations/order/", {"names": [PAL, "Rat", ZOE]})
        fight.publish("As it first went.")
    fight.post(ORS, blow("Wolf 2"))
    fight.undo(first_join)
    fight.add("Rat", veiled=True)
    fight.bring(ZOE)
    fight.publish("As it went again.")


def in_setup(campaign):
    fight = Fight(campaign, "In set-up")
    seat = fight("setup/")["seats"][0]["key"]
    start = {"on_foot": True} if campaign.fallathan else {"surprise": 1}
    fight(f"setup/seats/{seat}/", {"name": "Őrs in disguise", "start": start}, "PATCH")
    fight("setup/save/", {"name": "Saved"})


def imported(campaign):
    """Scripts that give no ids. One is not strict, and names a stranger."""
    blow, sheet = campaign.blow, TOUGH[campaign.ruleset]
    cast = [
        {"name": LUCJA, "side": "Guards", "sheet": sheet},
        {"name": "Żmij", "side": "Pack", "npc": True, "sheet": sheet},
    ]
    script = {"ruleset": campaign.ruleset, "combatants": cast}
    first = [
        {"gm": "join", "combatant": {"name": "deadbeef", "side": "Pack", "npc": True, "sheet": sheet}},
        {"who": LUCJA, "actions": [blow("deadbeef")]},
        {"who": "Żmij", "actions": [blow(LUCJA)]},
        {"gm": "ruling", "who": "Żmij", "action": 1, "reroll": 1, "reason": "Cocked"},
    ]
    second = [{"who": "deadbeef", "actions": [blow(LUCJA)]}]
    told = {"title": "Imported", "secrets": ["1a" * 16, "2b" * 32], "rounds": [first, second]}
    loose = [{"who": LUCJA, "actions": [blow("Stranger")]}, {"who": "Żmij", "actions": [blow(LUCJA)]}]
    for more in (told, {"title": "Not strict", "strict": False, "rounds": [loose]}):
        campaign.api(campaign.path + "scripts/", script | more)


def tell(api):
    """Returns the tokens of each campaign's player and moderator, by the campaign's path."""
    tokens = {}
    for ruleset, language in (("segments", "hu"), ("fallathan", "pl")):
        campaign = Campaign(api, ruleset, language)
        undone(campaign)
        restored = api("campaigns/restore/", api(campaign.path + "file/"))
        api(f"campaigns/{restored['id']}/", {"name": f"{restored['name']}, restored"}, "PATCH")
        for part in (drafted, finished, imported, in_setup):
            part(campaign)
        tokens[campaign.path] = {"player": campaign.player, "moderator": campaign.moderator}
    return tokens
