import pytest
from django.http import QueryDict
from django.test import Client
from django.urls import reverse

from combat.forms.answers import AnswersForm
from tests.combat.services.party import Posters, melee
from tests.combat.views.forms import forms_in

pytestmark = pytest.mark.django_db


def attacked(blows=2, **options):
    duel = Posters(players=("Ada",), start=False, **options)
    duel.add(duel.character("Bor", shield=True), side="Bor")
    duel.start()
    duel.post("Ada", *[melee("Bor")] * blows)
    return duel


def form_of(duel, by=None, start=(), **entered):
    who, data = duel.id("Bor"), QueryDict(mutable=True)
    data.update({f"{who}-blow-{name[-1]}-{name[:-1]}": value for name, value in entered.items()})
    return AnswersForm(by or duel.viewer("Bor"), duel.open_round, who, data or None, start)


def ticked(form):
    return [next(each.value for each in (*blow.usual, *blow.rare) if each.checked) for blow in form.blows]


def test_the_standing_order_is_ticked_and_each_answer_has_its_price():
    form = form_of(attacked())
    assert ticked(form) == ["dodge-0", "dodge-0"]
    assert [str(each.way.offer.label) for each in form.blows[0].usual] == [
        "dodge",
        "parry",
        "parry +1",
        "no defence",
    ]
    assert "0 segments" in str(form)


def test_answers_are_read_with_their_fine_points_and_shown_again():
    duel = attacked()
    first, second = answers = form_of(duel, way1="parry-1", save_from1="5", way2="none-0").read()
    assert (first.how, first.extra, first.save_from) == ("parry", 1, 5)
    assert (second.how, second.save_from) == ("none", 3)
    again = form_of(duel, duel.gm, start=[each.dump() for each in answers])
    assert (again.answers, [blow.unfolded for blow in again.blows]) == (answers, [True, False])


def test_an_unknown_answer_is_refused():
    assert form_of(attacked(), way1="duck").read() is None


def test_the_odds_follow_the_shields_threshold():
    duel = attacked(1)
    eager, never = (form_of(duel, save_from1=value).blows[0].incoming.chosen.line.odds for value in "08")
    assert eager.harm[0][2] > never.harm[0][2]


def test_the_defenders_word_is_asked_on_the_honour_system():
    (answer,) = form_of(attacked(1, hits="honour", wounds="honour"), hit1="clean", wound1="2").read()
    assert (answer.hit, answer.wound) == ("clean", 2)


def test_a_long_parry_leaves_no_time_for_the_next_blow():
    duel = attacked()
    who, longest = duel.id("Bor"), form_of(duel).blows[0].rare[-1].value
    url = reverse("player:weigh", args=[duel.viewer("Bor").link.token, duel.fight.pk, who])
    asked = {f"{who}-blow-{place}-way": longest for place in (1, 2)}
    (weighed,) = forms_in(Client().post(url, asked), loose=True)
    assert weighed[f"{who}-blow-1-way"] == longest != weighed[f"{who}-blow-2-way"]
