from django.urls import URLPattern, URLResolver, include, path

from combat.views import deciding, moderating, posts, record

# GMs and moderators share these, each under their own address.
of_fight = [
    path("export/", posts.export, name="export"),
    path("audit/", moderating.audit, name="audit"),
    path("disputes/<slug:key>/<int:blow>/", deciding.decide, name="decide"),
    path("declared/", moderating.declared, name="declared"),
    path("rolls.csv", moderating.download_rolls, {"format": "csv"}, name="rolls_csv"),
    path("rolls.xlsx", moderating.download_rolls, {"format": "xlsx"}, name="rolls_xlsx"),
]

moderator: list[URLPattern | URLResolver] = [
    path("", moderating.home, name="home"),
    path("fights/<int:fight_id>/", include(of_fight)),
]

public = [
    path("", record.contents, name="record"),
    path("dice.json", record.all_dice, name="record_all_dice"),
    path("<int:number>/", record.one_round, name="record_round"),
    path("<int:number>/dice.json", record.dice, name="record_dice"),
    path("<int:number>/v<int:version>/", record.one_round, name="record_version"),
    path("<int:number>/v<int:version>/dice.json", record.dice, name="record_version_dice"),
]

urlpatterns = [
    path("fights/<int:fight_id>/", include(of_fight)),
    path("characters/<int:pk>/post/", posts.sheet, name="sheet_post"),
    path("p/<slug:token>/sheets/<int:pk>/post/", posts.players_sheet, name="player_sheet_post"),
    path("m/<slug:token>/", include((moderator, "moderator"))),
    path("r/<slug:address>/", include(public)),
]
