"""The two set-ups, as running processes: `serve` on SQLite, and the commands of docker-compose.yml."""

import sqlite3
import sys
from contextlib import ExitStack, closing, suppress

import psycopg
import requests

from tests.installation import ROOT, Installation, wait_for
from tests.services.compose import SERVICES
from tests.services.processes import Service, free_port
from tests.services.servers import PostgreSQL, Redis, running


class Deployment(Installation):
    def __init__(self, folder, **variables):
        super().__init__(folder)
        self.environment |= variables
        self.port = free_port()
        self.origin = f"http://127.0.0.1:{self.port}"
        self.services = []
        self.cleanup = ExitStack()

    def __enter__(self):
        try:
            self.start()
            wait_for(self.is_healthy, 120)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.cleanup.close()
        # pytest shows this when the test has failed.
        for service in self.services:
            print(f"--- {service.name}\n{service.output[-6000:]}")

    def launch(self, name, arguments):
        folder = self.folder / f"{name}-{len(self.services)}"
        folder.mkdir()
        service = Service(name, [sys.executable, ROOT / "manage.py", *arguments], env=self.environment, cwd=folder)
        self.services.append(service)
        self.cleanup.callback(service.stop)
        return service.start()

    def health(self):
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.origin}/healthz", timeout=60).status_code

    def is_healthy(self):
        return self.health() == 200

    def query(self, statement):
        with closing(self.connect()) as database:
            return database.execute(statement).fetchall()

    def count(self, rows):
        return self.query(f"SELECT count(*) FROM {rows}")[0][0]


class Embedded(Deployment):
    def start(self):
        self.web = self.launch("serve", ["serve", "--port", str(self.port)])

    def connect(self):
        return sqlite3.connect(self.data_dir / "organizer.sqlite3", timeout=20, isolation_level=None)


class ScaledOut(Deployment):
    def start(self):
        self.postgresql = self.cleanup.enter_context(running(PostgreSQL))
        self.redis = self.cleanup.enter_context(running(Redis))
        self.database_url = self.postgresql.create_database()
        # As in the Compose file, the password is apart from the address.
        self.environment |= {
            "DATABASE_URL": self.database_url.replace(f":{self.postgresql.password}", ""),
            "PGPASSWORD": self.postgresql.password,
            "REDIS_URL": self.redis.url,
        }
        # All at once, so they meet an empty database together.
        self.web, self.beat, self.clustering = map(self.launch_service, ("web", "beat", "clustering"))
        self.fetchers = [self.launch_service("fetch") for _ in range(2)]

    def launch_service(self, name, port=None):
        program, *arguments = SERVICES[name]["command"]
        assert program == "event-organizer"
        on_loopback = {"0.0.0.0": "127.0.0.1", "8000": str(port or self.port)}
        return self.launch(name, [on_loopback.get(argument, argument) for argument in arguments])

    def connect(self):
        return psycopg.connect(self.database_url, autocommit=True)
