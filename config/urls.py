from django.urls import include, path
from django.views.i18n import set_language

from config import views

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("language/", set_language, name="set_language"),
    path("", include("accounts.urls")),
    path("", include("characters.urls")),
    path("", include("combat.urls")),
]
