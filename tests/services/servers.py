"""Throw-away PostgreSQL and Redis on loopback, with the options that docker-compose.yml gives them.

`python -m tests.services.servers COMMAND...` runs a command with DATABASE_URL set to such a PostgreSQL.
"""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import redis

from tests.installation import wait_for
from tests.services.compose import SERVICES
from tests.services.processes import Service, free_port


def find_program(name):
    # Debian keeps PostgreSQL's server programs off the PATH.
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    found = found or shutil.which(name, path="/usr/sbin")
    assert found, f"{name} is missing. On Debian: apt-get install postgresql pgbouncer redis-server"
    return Path(found).resolve()


def unprivileged_owner(folder):
    """Options for a process that refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    for path in (folder, *folder.iterdir()):
        shutil.chown(path, "postgres")
    return {"user": "postgres", "group": "postgres", "extra_groups": []}


class PostgreSQL(Service):
    def __init__(self, folder):
        self.port, self.password = free_port(), secrets.token_hex(12)
        (folder / "password").write_text(self.password)
        owner = unprivileged_owner(folder)
        initdb = [find_program("initdb"), "-D", "data", "-U", "organizer", "--pwfile=password", "-A", "scram-sha-256"]
        subprocess.run(
            [*initdb, "-E", "UTF8", "--locale=C.UTF-8", "-N"],
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
            **owner,
        )
        program, *options = SERVICES["postgres"]["command"]
        place = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", "fsync=off"]
        super().__init__("postgres", [find_program(program), *options, *place], signal.SIGINT, cwd=folder, **owner)

    def url(self, name):
        return f"postgres://organizer:{self.password}@127.0.0.1:{self.port}/{name}"

    def is_ready(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url("postgres")):
            return True

    def create_database(self, options=""):
        name = f"news_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as server:
            server.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)


class PgBouncer(PostgreSQL):
    """In transaction mode. It takes its connections in turn, so that nothing stays on one by luck."""

    def __init__(self, folder, postgresql):
        self.port, self.password = free_port(), postgresql.password
        (folder / "users").write_text(f'"organizer" "{self.password}"')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgresql.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\n"
            "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 3\n"
        )
        command = [find_program("pgbouncer"), "pgbouncer.ini"]
        Service.__init__(self, "pgbouncer", command, signal.SIGKILL, cwd=folder, **unprivileged_owner(folder))


class Redis(Service):
    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        program, *options = SERVICES["redis"]["command"]
        place = ["--bind", "127.0.0.1", "--port", str(self.port)]
        # Debian's redis-server is a link to a program that goes by the name it is called by.
        super().__init__("redis", [program, *options, *place], executable=find_program(program), cwd=folder)

    def is_ready(self):
        with suppress(redis.RedisError), redis.Redis.from_url(self.url) as client:
            return client.ping()

    def flush(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


@contextmanager
def running(kind, *arguments):
    with tempfile.TemporaryDirectory(prefix="organizer-server-") as folder:
        server = kind(Path(folder), *arguments).start()
        try:
            wait_for(server.is_ready)
            yield server
        finally:
            server.stop()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with running(PostgreSQL) as postgresql:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": postgresql.create_database()}))
