"""A caller of the API. Each reply that it gets must be one that the OpenAPI schema describes."""

import json
import re
from functools import cache

from django.test import Client
from django.urls import Resolver404, resolve
from jsonschema import Draft202012Validator

from characters.services import tokens


@cache
def schema():
    return Client().get("/api/v1/schema/").json()


def _check(method, path, response):
    try:
        template = re.sub(r"<\w+:(\w+)>", r"{\1}", "/" + resolve(path.partition("?")[0]).route)
    except Resolver404:
        return
    described = schema()["paths"].get(template, {}).get(method.lower())
    if described is None:
        return
    assert str(response.status_code) in described["responses"], response.content
    if response.status_code != 204:
        media_type = response["Content-Type"].partition(";")[0]
        shape = described["responses"][str(response.status_code)]["content"][media_type]["schema"]
        if media_type == "application/json":
            Draft202012Validator(shape | {"components": schema()["components"]}).validate(response.json())


class Caller:
    def __init__(self, holder=None, token=""):
        self.token = tokens.issue(holder, "Bot") if holder else token
        self._client = Client(enforce_csrf_checks=True)

    def send(self, method, path, body=None, **headers):
        """`path` follows /api/v1/. Headers are named as in `Idempotency_Key`."""
        path = path if path.startswith("/") else f"/api/v1/{path}"
        content = body if isinstance(body, bytes) else "" if body is None else json.dumps(body)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        response = self._client.generic(method, path, content, "application/json", headers=headers)
        _check(method, path, response)
        return response

    def __call__(self, method, path, body=None, status=None, **headers):
        """The JSON of a reply with this status or, by default, of a success."""
        response = self.send(method, path, body, **headers)
        assert response.status_code in ((status,) if status else (200, 201, 204)), response.content
        return response.json() if response.content else None

    def get(self, path, status=None):
        return self("GET", path, status=status)

    def post(self, path, body=None, status=None, **headers):
        return self("POST", path, body, status, **headers)


def named(name, fight):
    return next(each for each in fight["combatants"] if each["name"] == name)


def strike(who, target, **more):
    return {"who": who, "actions": [{"do": "melee", "target": target, **more}]}
