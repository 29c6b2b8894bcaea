from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from characters.models import Character, Proposal

POST = "[b]Név:[/b] Szűcs Előd\nErő: jó\nHaj: vörös\nFegyverek: kard\n\nName: Ada\nSpeed: legendary"


def is_sound(page):
    assert not Axe().run(page).response["violations"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_gm_pastes_previews_imports_and_exports(new_page, server, gm_client, campaign, ada):
    page = new_page(320)
    page.context.add_cookies(
        [{"name": c.key, "value": c.value, "url": server} for c in gm_client.cookies.values()]
    )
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
    page.get_by_role("button", name="Send to the GM").click()
    expect(page.get_by_text("Sent to the GM.")).to_be_visible()
    proposal = Proposal.objects.get()
    assert (proposal.name, proposal.changes["strength"]) == ("Szűcs Előd", "good")
