from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.combat.services.party import Party, melee


def send(page, path, button):
    page.get_by_label("File").set_input_files(path)
    page.get_by_role("button", name=button).click()


def test_a_gm_downloads_a_campaign_and_a_script_and_brings_both_back(new_page, client, server, tmp_path):
    party = Party()
    party.declare("Ada", melee())
    party.publish()
    client.force_login(party.user)
    page = new_page(320)
    page.context.add_cookies(
        [{"name": name, "value": x.value, "url": server} for name, x in client.cookies.items()]
    )
    for name, url in (
        ("campaign", f"/campaigns/{party.campaign.pk}/file/"),
        ("script", f"/fights/{party.fight.pk}/script/"),
    ):
        (tmp_path / name).write_bytes(page.request.get(url).body())

    page.goto("/")
    page.get_by_role("link", name="Restore a campaign").click()
    send(page, tmp_path / "script", "Restore")
    expect(page.get_by_text("This is not a campaign file")).to_be_visible()
    assert Axe().run(page).violations_count == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    send(page, tmp_path / "campaign", "Restore")
    expect(page.get_by_text("Send your players their new links")).to_be_visible()

    page.get_by_role("link", name="fight script").click()
    assert Axe().run(page).violations_count == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    send(page, tmp_path / "script", "Start the fight")
    expect(page.get_by_text("Round 2").first).to_be_visible()
