from django.urls import path

from combat.views import rules

urlpatterns = [
    path("campaigns/<int:campaign_id>/rules/", rules.reference, name="rules"),
    path("campaigns/<int:campaign_id>/house-rules/", rules.house_rules, name="house_rules"),
    path("r/<slug:address>/rules/", rules.fights_reference, name="record_rules"),
]
