import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from characters.models import Character, Proposal

POST = "[b]Név:[/b] Szűcs Előd\nErő: jó\nHaj: vörös\nFegyverek: kard\n\nName: Ada\nSpeed: legendary"


def is_sound(page):
    assert not Axe().run(page).response["violations"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def gm_page(new_page, server, gm_client):
    page = new_page(320)
    page.context.add_cookies(
        [{"name": c.key, "value": c.value, "url": server} for c in gm_client.cookies.values()]
    )
    return page


@pytest.mark.sweep
def test_a_gm_settles_doubtful_lines_in_place(gm_page, campaign, ada):
    page = gm_page
    page.goto(reverse("import_sheets", args=[campaign.pk]))
    page.get_by_label("Paste sheets here").fill(
        "Name: ada\nSpeed: swift\nBrawn: good\n\nSpeed: poor\nAiming: good"
    )
    page.get_by_role("button", name="Preview").click()
    is_sound(page)
    page.get_by_label("yes: Ada").check()
    page.get_by_role("group", name='"swift"').get_by_label("excellent").check()
    expect(page.get_by_role("cell", name="excellent")).to_be_visible()
    page.get_by_text("Ignored or uncertain").click()
    page.get_by_label("Brawn: good").select_option(label="Strength")
    expect(page.get_by_role("rowheader", name="Strength")).to_be_visible()
    page.get_by_role("textbox", name="What is this character called?").fill("Bor")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Bor")).to_be_visible()
    page.get_by_label("Update the fields that are given").check()
    is_sound(page)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Added: 1. Updated: 1.")).to_be_visible()
    sheets = {one.name: (one.sheet["speed"], one.sheet["strength"]) for one in Character.objects.all()}
    assert sheets == {"Ada": ("excellent", "good"), "Bor": ("poor", "average")}


def test_a_gm_pastes_previews_imports_and_exports(gm_page, campaign, ada):
    page = gm_page
    page.goto(reverse("roster", args=[campaign.pk]))
    page.get_by_role("link", name="Import").click()
    page.get_by_label("Paste sheets here").fill(POST)
    is_sound(page)
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Update the fields that are given").check()
    is_sound(page)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Added: 1. Updated: 1.")).to_be_visible()
    assert Character.objects.get(name="Ada").sheet["speed"] == "legendary"
    page.get_by_text("Export").click()
    is_sound(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "Szűcs Előd" in download.value.path().read_text(encoding="utf-8")


def test_a_player_pastes_their_sheet_and_sends_it(new_page, player):
    page = new_page(320)
    page.goto(reverse("propose_new", args=[player.link.token]))
    page.get_by_role("link", name="Paste your sheet").click()
    page.get_by_label("Paste sheets here").fill(POST.partition("\n\n")[0])
    is_sound(page)
    page.get_by_role("button", name="Fill in the form").click()
    page.get_by_label("throwing").check()
    expect(page.get_by_text("kard (throwing)")).to_be_visible()
    is_sound(page)
    page.get_by_role("button", name="Fill in the form").click()
    page.get_by_role("button", name="Send to the GM").click()
    expect(page.get_by_text("Sent to the GM.")).to_be_visible()
    proposal = Proposal.objects.get()
    assert (proposal.name, proposal.changes["strength"]) == ("Szűcs Előd", "good")
    assert proposal.changes["weapons"][0]["kind"] == "throw"
