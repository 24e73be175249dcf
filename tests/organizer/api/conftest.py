import pytest
from django.contrib.auth.models import User
from django.test import Client

from organizer.accounts.api_tokens import issue_token
from organizer.accounts.roles import set_role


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
