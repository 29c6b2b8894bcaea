import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from combat.services import rounds
from tests.combat.views.forms import add_offer, form_in, open_form, says
from tests.combat.views.world import RULESETS, World

pytestmark = pytest.mark.django_db


def button(world, page, *args):
    return form_in(world.client.get(world.url("fight")), world.url(page, *args))


@pytest.mark.parametrize("ruleset", RULESETS)
def test_pages_make_as_many_queries_for_80_as_for_8(ruleset):
    def queries(world):
        urls = [world.url("fight"), world.players_url("fight"), world.fight.watch.get_absolute_url()]
        for url in urls:
            with CaptureQueriesContext(connection) as made:
                assert world.client.get(url).status_code == 200
            yield len(made)

    def both_stages(size):
        world = World(ruleset)
        for number in range(size // 8):
            world.add(world.character(f"Guard {number}"), side="Guards")
        world.add(world.wolf, size - len(world.names()))
        world.attack("Ada", *(name for name in world.names() if name.startswith("Wolf")))
        declaring = list(queries(world))
        world.resolve()
        return declaring, list(queries(world))

    assert both_stages(8) == both_stages(80)


def test_a_double_click_on_publish_publishes_once():
    world = World()
    world.resolve()
    form = button(world, "publish")
    assert [form.send(htmx=True).status_code for _click in range(2)] == [200, 200]
    assert world.stored().round == 3


def test_a_draft_that_has_changed_is_not_published():
    world = World()
    world.resolve()
    form = button(world, "publish")
    world.attack("Ada", "Bandit")
    response = form.send(htmx=True)
    assert (response.status_code, world.stored().round) == (409, 2)
    assert form_in(response, form.action).send(htmx=True).status_code == 200


@pytest.mark.parametrize(
    ("page", "typed"),
    [
        (("add",), {"name": "Rat"}),
        (("step", "Ada", "effect"), {"name": "Dazzled"}),
        (("step", "Ada", "rename"), {"name": "Adela"}),
        (("step", "Ada", "side"), {"side": "Bandits"}),
        (("correct", "Ada"), {"figures-fatigue": "2", "reason": "A slip"}),
        (("declare", "Ada"), {}),
        (("narrate", 1), {"narration": "Rain"}),
        (("end",), {}),
        (("undo",), {}),
    ],
)
def test_a_dialog_that_is_sent_twice_acts_once(page, typed):
    world = World()
    name, *args = (world.id(each) if each == "Ada" else each for each in page)
    form, before = open_form(world.client, name, world.fight.pk, *args), world.fight.entries.count()
    assert [form.send(typed, htmx=True).status_code for _click in range(2)] == [200, 200]
    assert world.fight.entries.count() == before + 1


def test_a_stale_declaration_is_kept_and_goes_through_when_sent_again():
    world = World()
    form = form_in(world.guest.get(world.players_url("declare", world.id("Ada"))))
    add_offer(form, 0, "Bandit")
    world.declare("Ada", {"do": "think"}, by=world.gm)
    response = form.send(htmx=True)
    assert (response.status_code, world.open_round.declarations[0].actions[0].do) == (409, "think")
    assert says(form_in(response).send(htmx=True), "Club")
    assert world.open_round.declarations[0].actions[0].weapon == "Club"


def test_a_declaration_typed_in_the_last_round_is_kept_for_this_one():
    world = World()
    form = form_in(world.guest.get(world.players_url("declare", world.id("Ada"))))
    add_offer(form, 0, "Bandit")
    world.publish()
    response = form.send(htmx=True)
    assert response.status_code == 409
    assert form_in(response).send(htmx=True).status_code == 200
    assert list(world.declared()) == ["Ada"]


def test_corrections_of_different_people_from_two_tabs_both_stand():
    world = World()
    tabs = [open_form(world.client, "correct", world.fight.pk, world.id(name)) for name in ("Ada", "Bor")]
    for tab in tabs:
        assert tab.send({"figures-fatigue": 2}, reason="A slip").status_code == 302
    assert [world.condition(name).fatigue for name in ("Ada", "Bor")] == [2, 2]


def test_a_stale_correction_sent_again_leaves_the_wound_taken_meanwhile():
    world = World()
    form = open_form(world.client, "correct", world.fight.pk, world.id("Bor"))
    world.correct("Bor", wounds=[3])
    response = form.send({"figures-fatigue": 2}, reason="A slip")
    assert response.status_code == 409
    assert form_in(response).send().status_code == 302
    assert (world.condition("Bor").fatigue, world.condition("Bor").wounds[0].severity) == (2, 3)


def test_a_seat_does_not_pin_what_was_changed_on_the_character_meanwhile():
    world = World()
    form = open_form(world.client, "seat", world.planned.pk, world.planned.setup["seats"][1]["id"])
    open_form(world.client, "character", world.bor.pk).send({"sheet-speed": "legendary"})
    assert form.send({"sheet-armour": "heavy"}).status_code == 302
    world.planned.refresh_from_db()
    assert world.planned.setup["seats"][1]["sheet"] == {"armour": "heavy"}


def test_two_gms_options_both_stand():
    world = World()
    one, other = (open_form(world.client, "options", world.planned.pk) for _tab in range(2))
    assert (one.send(hits="honour").status_code, other.send(crowding=None).status_code) == (302, 302)
    world.planned.refresh_from_db()
    assert [world.planned.setup["options"][key] for key in ("hits", "crowding")] == ["honour", False]


def test_settings_merge_and_a_clash_is_refused_once():
    world = World()
    first, second, third = (open_form(world.client, "fight_settings", world.fight.pk) for _tab in range(3))
    first.send(notes="First")
    second.send(round_hours=12)
    response = third.send(notes="Third")
    assert (response.status_code, world.stored().notes) == (409, "First")
    assert form_in(response).send().status_code == 302
    assert (world.stored().notes, world.stored().round_hours) == ("Third", 12)


def test_a_stale_narration_shows_both_texts():
    world = World()
    form = open_form(world.client, "narrate", world.fight.pk, 1)
    rounds.narrate(world.gm, world.fight, 1, "Snow falls")
    response = form.send(narration="Rain falls")
    assert (response.status_code, says(response, "Snow falls")) == (409, True)
    assert form_in(response).send().status_code == 302
    assert world.open_round.previous.narration == "Rain falls"


def test_a_stale_ruling_is_kept_and_goes_through_when_sent_again():
    world = World()
    world.attack("Bandit", "Bor")
    world.resolve()
    form = form_in(world.client.get(world.ruling_url("Bor")))
    world.step("ruling", "Bor", action=1, result="miss", reason="Mud")
    response = form.send(harm=2, reason="Agreed")
    assert response.status_code == 409
    assert form_in(response).send().status_code == 302
    assert world.drafted()[0].facts["harm"] == 2


def test_a_defender_is_asked_one_question_at_a_time_and_nobody_else_is():
    world = World(hits="honour")
    world.attack("Ada", "Bandit", "Bor")
    world.resolve()
    page, answer = world.guest.get(world.players_url("fight")), world.players_url("answer")
    assert 'name="question"' not in world.guest.get(world.players_url("fight", of="Bor")).text
    by_bor = form_in(page, answer).send(value="clean", to=world.players_url("answer", of="Bor"), htmx=True)
    assert by_bor.status_code == 409
    for _blow in world.drafted():
        assert page.text.count('name="question"') == 1
        page = form_in(page, answer).send(value="miss", htmx=True)
    assert 'name="question"' not in page.text
    assert {event.facts["result"] for event in world.drafted()} == {"miss"}


def test_a_page_with_an_open_stream_gets_only_an_acknowledgement_unless_refused(gm_client, fight):
    streaming = {"HX-Request": "true", "HX-Target": "live", "X-Streaming": "true"}
    refused = gm_client.post(f"/fights/{fight.pk}/publish/", headers=streaming)
    assert refused.status_code == 409
    assert "Resolve the round" in refused.text
    assert gm_client.post(f"/fights/{fight.pk}/resolve/", headers=streaming).status_code == 204
    assert fight.entries.last().kind == "lock"
