"""The yardstick: a bare view that reads one row, behind the site's own server and middleware."""

from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from accounts.models import User


def baseline(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(User.objects.get(pk=pk).username)


urlpatterns = [path("baseline/<int:pk>/", baseline, name="baseline"), path("", include("config.urls"))]
