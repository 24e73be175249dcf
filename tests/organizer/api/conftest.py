import functools
import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from organizer.accounts.api_tokens import issue_token
from organizer.accounts.roles import set_role
from organizer.site.api_router import api

openapi_schema = functools.cache(api.get_openapi_schema)


def assert_in_schema(method, response):
    """So every answer that any test gets from a route is one that the schema lists for it."""
    for path, operations in openapi_schema()["paths"].items():
        pattern = re.sub(r"{\w+}", "[a-z]+", re.sub(r"{\w+_id}", "[0-9]+", path))
        if method in operations and re.fullmatch(pattern, response.request["PATH_INFO"]):
            assert response.status_code in operations[method]["responses"], (method, path)


class Caller:
    """A program with a token, or with none."""

    def __init__(self, name=None, role="reader"):
        self.headers = {}
        if name:
            self.user = User.objects.create_user(name)
            set_role(self.user, role)
            self.headers = {"Authorization": f"Bearer {issue_token(self.user, 'Tests')}"}
        self.client = Client(headers=self.headers, enforce_csrf_checks=True)

    def send(self, method, route, body=None, content_type="application/json"):
        url = route if route.startswith("http") else f"/api/v1/{route}"
        if method == "get":
            return self.client.get(url)
        return getattr(self.client, method)(url, "" if body is None else body, content_type=content_type)

    def ask(self, method, route, body=None, status=200, **options):
        response = self.send(method, route, body, **options)
        assert response.status_code == status, response.text
        assert_in_schema(method, response)
        return response.json() if response.content else None

    def get(self, route, status=200):
        return self.ask("get", route, status=status)

    def ids(self, route):
        """Of every page."""
        found = []
        while route:
            page = self.get(route)
            found += [item["id"] for item in page["items"]]
            route = page["next"]
        return found


@pytest.fixture
def visitor(db):
    return Caller()


@pytest.fixture
def ann(db):
    return Caller("ann")


@pytest.fixture
def editor(db):
    return Caller("ed", "editor")


@pytest.fixture
def administrator(db):
    return Caller("root", "administrator")
