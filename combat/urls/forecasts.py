from django.urls import path

from combat.views import forecasts, statistics

urlpatterns = [
    path("fights/<int:fight_id>/forecast/", forecasts.page, name="forecast"),
    path("fights/<int:fight_id>/forecast/step/", forecasts.step, name="forecast_step"),
    path("fights/<int:fight_id>/forecast/sheets/<slug:key>/", forecasts.sheet, name="forecast_sheet"),
    path("fights/<int:fight_id>/charts/", statistics.for_gm, name="charts"),
    path("r/<slug:address>/charts/", statistics.for_public, name="record_charts"),
]
