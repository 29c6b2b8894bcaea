import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from characters.models import Character
from tests.cast import add_character

POST = "Név: <i Előd\nErő: jó\nHaj: vörös"


def preview(client, campaign, **data):
    return client.post(reverse("import_sheets", args=[campaign.pk]), data)


def confirm(client, campaign, page, **data):
    return client.post(
        reverse("confirm_import", args=[campaign.pk]), {"agreed": page.context["agreed"], **data}
    )


def test_the_preview_tells_all_and_changes_nothing(gm_client, campaign, ada):
    page = preview(gm_client, campaign, text=f"{POST}\nName: Ada\nSpeed: legendary")
    for words in ("&lt;i Előd", "Haj: vörös", "left at the default: Class, Speed", "<strong>legendary"):
        assert words in page.text
    assert Character.objects.get().sheet == ada.sheet


def test_confirming_twice_imports_once(gm_client, campaign, ada):
    page = preview(gm_client, campaign, file=SimpleUploadedFile("a.csv", b"name,speed\nAda,good\nBor,poor"))
    assert [confirm(gm_client, campaign, page, existing="update").status_code for _ in range(2)] == [302, 302]
    assert list(Character.objects.values_list("name", "version")) == [("Ada", 2), ("Bor", 1)]


def test_a_stale_preview_is_shown_afresh(gm_client, campaign):
    page = preview(gm_client, campaign, text="name,speed\nAda,good\nBor,poor")
    add_character(campaign, "Ada")
    again = confirm(gm_client, campaign, page)
    assert (again.status_code, Character.objects.count()) == (409, 1)
    confirm(gm_client, campaign, again, existing="skip")
    assert Character.objects.count() == 2


@pytest.mark.parametrize(("text", "reason"), [("Név: Előd\nErő: óriási", "Line 2"), (" ", "Either paste")])
def test_a_refusal_keeps_the_text(gm_client, campaign, text, reason):
    page = preview(gm_client, campaign, text=text)
    assert page.status_code == 422
    assert reason in page.text
    assert f"{text}</textarea>" in page.text


def test_going_back_keeps_the_text(gm_client, campaign):
    assert "Erő: jó</textarea>" in preview(gm_client, campaign, text="Erő: jó", back="").text


def test_the_export_is_a_download(gm_client, campaign, ada):
    file = gm_client.get(reverse("export_roster", args=[campaign.pk, "tsv"]))
    assert file["Content-Disposition"] == 'attachment; filename="the-ford.tsv"'
    assert "\r\nAda\tno\t" in file.text
    assert gm_client.get(reverse("export_roster", args=[campaign.pk, "pdf"])).status_code == 404


@pytest.mark.parametrize("route", [("import_sheets",), ("confirm_import",), ("export_roster", "csv")])
def test_outsiders_find_nothing(outsider_client, campaign, route):
    assert outsider_client.post(reverse(route[0], args=[campaign.pk, *route[1:]])).status_code == 404


def test_a_players_paste_fills_in_their_form(client, player):
    address = reverse("propose_pasted", args=[player.link.token])
    page = client.post(address, {"text": f"{POST}\nSebek: 3"}, follow=True)
    assert page.context["form"].initial["name"] == "<i Előd"
    sheet = page.context["sheet"]
    assert (sheet["strength"].value(), sheet["wounds-0-severity"].value()) == ("good", 3)
    assert "Haj: vörös" in page.text
    assert "one sheet at a time" in client.post(address, {"text": "Name: A\nName: B"}).text
