"""What every page has in common: headers, error pages, logs, time zones and static files."""

import gzip
import logging
import sys
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest
from axes.models import AccessAttempt
from django.core.exceptions import PermissionDenied
from django.db import OperationalError, connection
from django.http import HttpResponse, JsonResponse
from django.templatetags.static import static
from django.test import Client
from django.urls import include, path
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from config.asgi import application
from config.logs import DiscreetFormatter
from core import messages
from tests.servers import serving

pytestmark = [pytest.mark.urls(__name__), pytest.mark.django_db]


def fail(request, token):
    raise RuntimeError(f"cannot show {request.path}")


def forbid(request):
    raise PermissionDenied


@csrf_exempt
def echo(request, name):
    seen = {"name": name, "query": request.GET.get("q"), "size": len(request.body)}
    return JsonResponse(seen | {"secure": request.is_secure()})


urlpatterns = [
    path("p/<token>/fail/", fail),
    path("forbid/", forbid),
    path("echo/<name>/", echo),
    path("zone/", lambda request: HttpResponse(timezone.get_current_timezone_name())),
    path("spoken/", lambda request: HttpResponse(messages.current_language())),
    path("", include("config.urls")),
]


@pytest.fixture
def site(transactional_db):
    with serving(application) as url, httpx.Client(base_url=url) as client:
        yield client


def test_pages_keep_links_from_other_sites_and_run_only_our_scripts(client):
    headers = client.get("/login/").headers
    assert headers["Referrer-Policy"] == "same-origin"
    assert "noindex" in headers["X-Robots-Tag"]
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]


def test_error_pages_are_ours():
    client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    replies = {
        (400, "cannot accept"): client.get("/login/", headers={"Host": "elsewhere.example"}),
        (403, "cannot do that"): client.get("/forbid/"),
        (403, "has expired"): client.post("/login/"),
        (404, "nothing here"): client.get("/missing/"),
        (500, "went wrong"): client.get("/p/abc/fail/"),
    }
    for (status, words), reply in replies.items():
        assert (reply.status_code, words in reply.text) == (status, True)


def test_an_error_is_logged_with_its_traceback_and_without_its_link(capsys):
    (handler,) = [each for each in logging.root.handlers if isinstance(each.formatter, DiscreetFormatter)]
    usual = handler.setStream(sys.stderr)
    try:
        Client(raise_request_exception=False).get(f"/p/{'s3cret' * 2}/fail/")
    finally:
        handler.setStream(usual)
    log = capsys.readouterr().err
    assert "RuntimeError: cannot show /p/[hidden]/fail/" in log
    assert "s3cret" not in log


@pytest.mark.parametrize(
    "link", ["/m/{}", "/w/{}/live/", "/invite/{}/", "/reset/MQ/{}/", "/login/?next=%2Finvite%2F{}%2F"]
)
def test_every_kind_of_private_link_is_hidden(link):
    record = logging.makeLogRecord({"msg": "GET %s", "args": (link.format("aB-9_x"),)})
    assert DiscreetFormatter().format(record) == f"GET {link.format('[hidden]')}"


@pytest.mark.parametrize(
    ("cookie", "zone"),
    [("Europe/Warsaw", "Europe/Warsaw"), ("Europe%2FBudapest", "Europe/Budapest")]
    + [(bad, "UTC") for bad in ("", "Mars/Base", "Europe", "../x", "%00", "x" * 999, "zone.tab")],
)
def test_times_are_in_the_zone_that_the_cookie_names(client, cookie, zone):
    client.cookies["tz"] = cookie
    assert client.get("/zone/").text == zone


def test_the_rules_speak_the_readers_language(client):
    assert client.get("/spoken/", headers={"Accept-Language": "hu"}).text == "hu"
    client.post("/language/", {"language": "pl"})
    assert client.get("/spoken/", headers={"Accept-Language": "hu"}).text == "pl"


def test_the_health_check_reads_the_database(client):
    def away(*arguments):
        raise OperationalError("away")

    assert client.get("/healthz").status_code == 200
    with connection.execute_wrapper(away):
        assert client.get("/healthz").status_code == 503


def test_static_files_are_compressed_and_kept_for_ever(site):
    with site.stream(
        "GET", static("django_htmx/django-htmx.js"), headers={"Accept-Encoding": "gzip"}
    ) as reply:
        assert b"htmx" in gzip.decompress(b"".join(reply.iter_raw()))
    assert "immutable" in reply.headers["Cache-Control"]


def test_a_request_reaches_django_whole(site):
    in_chunks = (b"x" * 100_000 for _ in range(20))
    reply = site.post(
        "/echo/Łucja/", params={"q": "ő"}, content=in_chunks, headers={"X-Forwarded-Proto": "https"}
    )
    assert reply.json() == {"name": "Łucja", "query": "ő", "size": 2_000_000, "secure": True}


def test_a_huge_upload_is_refused_before_it_is_read(site):
    with closing(HTTPConnection(site.base_url.netloc.decode(), timeout=15)) as sender:
        sender.request("POST", "/echo/x/", headers={"Content-Length": str(10**9)})
        assert sender.getresponse().status == 413


def test_failed_sign_ins_are_counted_against_the_address_that_the_proxy_saw(site):
    site.get("/login/")
    fields = {"username": "gm", "password": "guess", "csrfmiddlewaretoken": site.cookies["csrftoken"]}
    site.post("/login/", data=fields, headers={"X-Forwarded-For": "198.51.100.1, 192.0.2.7"})
    assert AccessAttempt.objects.get().ip_address == "192.0.2.7"
