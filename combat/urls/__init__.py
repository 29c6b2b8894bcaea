from django.urls import include, path

urlpatterns = [
    path("", include("combat.urls.fights")),
    path("", include("combat.urls.files")),
    path("", include("combat.urls.forecasts")),
    path("", include("combat.urls.records")),
    path("", include("combat.urls.rules")),
]
