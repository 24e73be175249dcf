"""A signed-in user of a running server, who also has an API token."""

import json
import secrets
import time
from typing import Any

import requests
lazy from django.contrib.auth.hashers import make_password
lazy from django.contrib.auth.models import User

from benchmarks.program import Program, Server
lazy from organizer.accounts.api_tokens import issue_token


class Visitor:
    def __init__(self, server: Server, number: int, name: str, password: str, token: str) -> None:
        self.origin, self.number, self.name, self.session = server.origin, number, name, requests.Session()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {token}"
        self.get("/accounts/login/")
        self.post("/accounts/login/", username=name, password=password)

    def get(self, path: str) -> requests.Response:
        return self._send("GET", path)

    def post(self, path: str, **form: object) -> requests.Response:
        return self._send("POST", path, data=form | {"csrfmiddlewaretoken": self.session.cookies["csrftoken"]})

    def call(self, route: str, **body: object) -> Any:
        return self._send("POST", f"/api/v1/{route}", json=body).json()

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
    tokens = json.loads(program.run_python(f"from {__name__} import make_users; make_users({names!r}, {password!r})"))
    return [Visitor(server, number, names[number], password, token) for number, token in enumerate(tokens)]


def make_users(names: list[str], password: str) -> None:
    """Runs inside the program, where Django is set up, and prints the users' API tokens."""
    hashed = make_password(password)
    users = [User.objects.create(username=name, password=hashed, is_staff=True, is_superuser=True) for name in names]
    print(json.dumps([issue_token(user, "Benchmark") for user in users]))
