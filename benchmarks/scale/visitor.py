"""A signed-in user of a running server."""

import secrets
import time
from typing import Any

import requests

from benchmarks.program import Program, Server

QUERIES = ["the", "president", "hurricane", "health care", "senate OR house", '"white house"', "court NOT supreme"]

MAKE_USERS = """
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
hashed = make_password({password!r})
User.objects.bulk_create(User(username=name, password=hashed, is_staff=True, is_superuser=True) for name in {names!r})
"""


class Visitor:
    def __init__(self, server: Server, name: str, password: str) -> None:
        self.origin, self.name, self.session = server.origin, name, requests.Session()
        self.get("/accounts/login/")
        self.post("/accounts/login/", username=name, password=password)

    def get(self, path: str) -> requests.Response:
        return self._send("GET", path)

    def post(self, path: str, **form: object) -> requests.Response:
        return self._send("POST", path, data=form | {"csrfmiddlewaretoken": self.session.cookies["csrftoken"]})

    def time(self, path: str, **form: object) -> float:
        """Seconds for a GET, or for a POST if there is a form."""
        started = time.perf_counter()
        self.post(path, **form) if form else self.get(path)
        return time.perf_counter() - started

    def save_profile(self, query: str) -> str:
        return self.post("/profiles/", query=query).headers["Location"]

    def _send(self, method: str, path: str, **options: Any) -> requests.Response:
        response = self.session.request(method, self.origin + path, allow_redirects=False, timeout=60, **options)
        response.raise_for_status()
        return response


def new_visitors(program: Program, server: Server, count: int) -> list[Visitor]:
    names, password = [f"benchmark-{secrets.token_hex(4)}" for _ in range(count)], secrets.token_hex(12)
    program.output("shell", "--command", MAKE_USERS.format(names=names, password=password))
    return [Visitor(server, name, password) for name in names]
