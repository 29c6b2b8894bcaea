from functools import partial

from django.urls import include, path

from characters.api.account import find_campaign
from characters.api.roster import find_character
from characters.api.routing import route
from combat.api import (
    campaigns,
    declarations,
    drafts,
    fights,
    files,
    forecasts,
    history,
    posts,
    reading,
    rounds,
    setups,
)

of_campaign = partial(route, find=find_campaign)
of_fight = partial(route, find=fights.find_fight)

campaign = [
    of_campaign(
        "",
        "campaign",
        get=campaigns.get_campaign,
        patch=campaigns.change_campaign,
        delete=campaigns.delete_campaign,
    ),
    of_campaign("house-rules/", "house_rules", get=campaigns.get_house_rules, put=campaigns.set_house_rules),
    of_campaign("file/", "campaign_file", get=files.export_campaign),
    of_campaign("fights/", "fights", get=fights.list_fights, post=fights.create_fight),
    of_campaign("scripts/", "scripts", post=files.import_script),
    of_campaign("setups/", "saved_setups", get=setups.list_saved_setups),
]

fight = [
    of_fight("", "fight", get=fights.get_fight, patch=fights.change_fight, delete=fights.delete_fight),
    of_fight("setup/", "setup", get=setups.get_setup, patch=setups.change_setup),
    of_fight("setup/save/", "save_setup", post=setups.save_setup),
    of_fight("setup/seats/<slug:key>/", "seat", patch=setups.change_seat, delete=setups.remove_seat),
    of_fight("start/", "start", post=setups.start_fight),
    of_fight("combatants/", "combatants", post=setups.add_combatants),
    of_fight("combatants/<slug:key>/", "combatant", get=declarations.get_combatant),
    of_fight("combatants/<slug:key>/post/", "declaration_post", get=posts.get_declaration_post),
    of_fight("declarations/", "declarations", post=declarations.declare),
    of_fight("declarations/preview/", "preview", post=declarations.preview_declaration),
    of_fight("declarations/repeat/", "repeat", post=declarations.repeat_declarations),
    of_fight("declarations/attack/", "attack", post=declarations.declare_attack),
    of_fight("declarations/withdraw/", "withdraw", post=declarations.withdraw_declaration),
    of_fight("declarations/order/", "order", post=declarations.order_declarations),
    of_fight("reminder/", "reminder", get=posts.get_reminder_post),
    of_fight("resolve/", "resolve", post=drafts.resolve_round),
    of_fight("unlock/", "unlock", post=drafts.unlock_round),
    of_fight("admit/", "admit", post=drafts.admit_player),
    of_fight("draft/", "draft", get=drafts.get_draft),
    of_fight("draft/post/", "draft_post", get=posts.get_draft_post),
    of_fight("steps/", "steps", post=drafts.take_step),
    of_fight("questions/", "questions", get=drafts.list_questions),
    of_fight("questions/<slug:key>/answer/", "answer", post=drafts.answer_question),
    of_fight("publish/", "publish", post=drafts.publish_round),
    of_fight("rounds/", "rounds", get=rounds.list_rounds),
    of_fight("rounds/<int:number>/", "round", get=rounds.get_round),
    of_fight("rounds/<int:number>/narration/", "narration", get=rounds.get_narration, put=rounds.narrate),
    of_fight("rounds/<int:number>/post/", "round_post", get=posts.get_round_post),
    of_fight("rounds/<int:number>/dice/", "dice", get=history.get_dice_record),
    of_fight("post/", "fight_post", get=posts.get_fight_post),
    of_fight("history/", "history", get=history.list_history),
    of_fight("undo/", "undo", post=history.undo),
    of_fight("losses/", "losses", get=rounds.get_losses),
    of_fight("end/", "end", post=rounds.end_fight),
    of_fight("interventions/", "interventions", get=history.list_interventions),
    of_fight("rules/", "rules", get=reading.list_rules),
    of_fight("charts/", "charts", get=reading.list_courses),
    of_fight("tallies/", "tallies", get=history.list_tallies),
    of_fight("rolls/", "rolls", get=history.get_rolls),
    of_fight("forecast/", "forecast", post=forecasts.forecast_fight),
    of_fight("script/", "script", get=files.export_script),
]

urlpatterns = [
    route("campaigns/", "campaigns", get=campaigns.list_campaigns, post=campaigns.create_campaign),
    route("campaigns/restore/", "restore", post=files.restore_campaign),
    path("campaigns/<int:id>/", include(campaign)),
    route("characters/<int:id>/post/", "sheet_post", find_character, get=posts.get_sheet_post),
    route("setups/<int:id>/", "saved_setup", setups.find_saved_setup, delete=setups.delete_saved_setup),
    path("fights/<int:id>/", include(fight)),
]
