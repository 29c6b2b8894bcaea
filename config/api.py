"""Version 1 of the REST API, with its schema and its reference page."""

import json
import threading
from functools import cache

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import include, path
from django.utils.module_loading import import_string
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from config import api_reference
from web.api import errors

_generating = threading.Lock()


@cache
def _document() -> str:
    # By name, so that a server which is never asked for the schema never loads its generator.
    return json.dumps(import_string("drf_spectacular.generators.SchemaGenerator")().get_schema(public=True))


@csrf_exempt
def schema(request: HttpRequest) -> HttpResponse:
    if request.method not in ("GET", "HEAD"):
        return JsonResponse(errors.plain(405), status=405, headers={"Allow": "GET"})
    with _generating:  # or the first few requests would each do the work
        return HttpResponse(_document(), content_type="application/json")


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html", api_reference.context(json.loads(_document())))


app_name = "api"
urlpatterns = [
    path("schema/", schema, name="schema"),
    path("docs/", docs, name="docs"),
    path("", include("combat.api.urls")),
    path("", include("characters.api.urls")),
]
