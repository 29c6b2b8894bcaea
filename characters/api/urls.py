from characters.api import account, importing, links, proposals, roster
from characters.api.account import find_campaign
from characters.api.routing import route

urlpatterns = [
    route("me/", "me", get=account.get_me),
    route("tokens/", "tokens", get=account.list_tokens),
    route("tokens/<int:id>/", "token", account.find_token, delete=account.revoke_token),
    route(
        "campaigns/<int:id>/characters/",
        "characters",
        find_campaign,
        get=roster.list_characters,
        post=roster.create_character,
    ),
    route(
        "characters/<int:id>/",
        "character",
        roster.find_character,
        get=roster.get_character,
        patch=roster.change_character,
        delete=roster.delete_character,
    ),
    route(
        "campaigns/<int:id>/roster/",
        "roster",
        find_campaign,
        get=importing.export_roster,
        post=importing.import_roster,
    ),
    route("campaigns/<int:id>/roster/read/", "roster_read", find_campaign, post=importing.read_sheet),
    route(
        "campaigns/<int:id>/roster/preview/", "roster_preview", find_campaign, post=importing.preview_roster
    ),
    route(
        "campaigns/<int:id>/mounts/",
        "mounts",
        find_campaign,
        get=roster.list_mounts,
        post=roster.create_mount,
    ),
    route(
        "mounts/<int:id>/",
        "mount",
        roster.find_mount,
        get=roster.get_mount,
        patch=roster.change_mount,
        delete=roster.delete_mount,
    ),
    route(
        "campaigns/<int:id>/proposals/",
        "proposals",
        find_campaign,
        get=proposals.list_proposals,
        post=proposals.propose,
    ),
    route(
        "proposals/<int:id>/",
        "proposal",
        proposals.find_proposal,
        get=proposals.get_proposal,
        delete=proposals.delete_proposal,
    ),
    route("proposals/<int:id>/accept/", "accept", proposals.find_proposal, post=proposals.accept_proposal),
    route("campaigns/<int:id>/links/", "links", find_campaign, get=links.list_links, post=links.create_link),
    route("links/<int:id>/", "link", links.find_link, get=links.get_link),
    route("links/<int:id>/replace/", "replace_link", links.find_link, post=links.replace_link),
    route("links/<int:id>/revoke/", "revoke_link", links.find_link, post=links.revoke_link),
    route("links/<int:id>/tokens/", "link_tokens", links.find_link, post=links.create_link_token),
    route("invitations/accept/", "accept_invitation", post=links.accept_invitation),
    route("campaigns/<int:id>/gms/", "gms", find_campaign, get=links.list_gms),
    route("campaigns/<int:id>/gms/<int:gm>/", "gm", find_campaign, delete=links.remove_gm),
]
