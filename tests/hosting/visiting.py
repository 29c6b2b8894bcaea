"""A GM at a real server's pages."""

import re
from contextlib import contextmanager

import httpx


@contextmanager
def signed_in(url, username, password):
    with httpx.Client(base_url=url, timeout=60) as client:
        page = client.get("/", follow_redirects=True)
        page = client.get(re.search(r'href="([^"]+)">Sign in', page.text)[1])
        form = {
            "username": username,
            "password": password,
            "csrfmiddlewaretoken": client.cookies["csrftoken"],
        }
        assert client.post(page.url, data=form).status_code == 302
        client.headers.update({"X-CSRFToken": client.cookies["csrftoken"], "HX-Request": "true"})
        yield client


def resolve(client, tracker):
    """Returns the form that publishes the draft."""
    draft = client.post(f"{tracker}resolve/").raise_for_status().text
    return {"seen": re.search(r'id="publish".*?name="seen" value="(.*?)"', draft, re.DOTALL)[1]}


def wait_for(reader, text):
    """The stream must stay open until it shows `text`."""
    while text not in reader.html():
        pass
