import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from characters.models import Character
from tests.cast import add_character
from tests.characters.importing.samples import workbook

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


@pytest.mark.parametrize(
    ("text", "reason"), [("Once upon a time", "No sheet was found"), (" ", "Either paste")]
)
def test_a_refusal_keeps_the_text(gm_client, campaign, text, reason):
    page = preview(gm_client, campaign, text=text)
    assert page.status_code == 422
    assert reason in page.text
    assert f"{text}</textarea>" in page.text


def test_going_back_keeps_the_text(gm_client, campaign):
    page = preview(gm_client, campaign, text="Erő: jó")
    assert "Erő: jó</textarea>" in confirm(gm_client, campaign, page, back="").text


def only_question(page):
    (doubt,) = (doubt for card in page.context["cards"] for doubt in card.questions)
    return doubt


def test_what_is_not_read_is_left_out_and_the_rest_is_imported(gm_client, campaign):
    page = preview(gm_client, campaign, text="Név: Előd\nErő: óriási\nCélzás: jó")
    assert only_question(page).quote == "Erő: óriási"
    confirm(gm_client, campaign, page)
    sheet = Character.objects.get().sheet
    assert (sheet["strength"], sheet["aiming"]) == ("average", "good")


def test_an_answer_about_a_file_is_shown_before_it_is_imported(gm_client, campaign):
    file = SimpleUploadedFile("a.xlsx", workbook(A=[["name", "speed"], ["Bor", "swift"]]))
    page = preview(gm_client, campaign, file=file)
    answer = {f"pick-{only_question(page).key}": "excellent"}
    page = confirm(gm_client, campaign, page, **answer)
    assert "<dd>excellent</dd>" in page.text
    assert not Character.objects.exists()
    confirm(gm_client, campaign, page, **answer)
    assert Character.objects.get().sheet["speed"] == "excellent"


@pytest.mark.parametrize("typed", ["szűcs előd", "Szucs Elod", "Előd Szűcs"])
@pytest.mark.parametrize("same", [True, False])
def test_a_name_like_a_stored_one_must_be_asked_about(gm_client, campaign, typed, same):
    add_character(campaign, "Szűcs Előd")
    page = preview(gm_client, campaign, text=f"Név: {typed}\nErő: jó")
    assert confirm(gm_client, campaign, page).status_code == 422
    answer = {f"pick-{only_question(page).key}": "is Szűcs Előd" if same else "-"}
    page = confirm(gm_client, campaign, page, apply="", **answer)
    confirm(gm_client, campaign, page, existing="update", **answer)
    strengths = {one.name: one.sheet["strength"] for one in Character.objects.all()}
    assert strengths == ({"Szűcs Előd": "good"} if same else {"Szűcs Előd": "average", typed: "good"})


@pytest.mark.parametrize(
    ("language", "header"), [("en", "Name,NPC,"), ("hu", "Név;NJK;"), ("pl", "Imię;NPC;")]
)
def test_a_csv_opens_in_columns_in_the_readers_spreadsheet(gm_client, campaign, language, header):
    file = gm_client.get(
        reverse("export_roster", args=[campaign.pk, "csv"]), headers={"Accept-Language": language}
    )
    assert file.content.decode("utf-8-sig").startswith(header)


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


def test_a_player_settles_a_doubtful_line_on_the_way_to_their_form(client, player):
    address, text = (
        reverse("propose_pasted", args=[player.link.token]),
        "Név: Előd\nErő: óriási\nVért: láncing",
    )
    strength, _armour = client.post(address, {"text": text}).context["card"].questions
    page = client.post(
        address, {"text": text, "checked": "", f"pick-{strength.key}": "legendary"}, follow=True
    )
    assert [page.context["sheet"][key].value() for key in ("strength", "armour")] == ["legendary", "light"]
    assert f"{text}</textarea>" in client.post(address, {"text": text, "back": ""}).text
