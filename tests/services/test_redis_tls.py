"""A real Redis over TLS, reached as the workers reach it."""

import socket
from contextlib import suppress

import pytest
from kombu import Connection
from redis import RedisError

from organizer.config.server_urls import redis_server
from tests.certificates import write_authority, write_server_files
from tests.installation import wait_for
from tests.services.processes import Service, free_port
from tests.services.servers import find_program, running

pytestmark = pytest.mark.services


class RedisOverTLS(Service):
    """Its certificate is for 127.0.0.1, and not for localhost."""

    def __init__(self, folder):
        self.port = free_port()
        certificate, key = write_server_files(folder, "127.0.0.1")
        place = ["--bind", "127.0.0.1", "--port", "0", "--tls-port", str(self.port), "--requirepass", "secret"]
        files = ["--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
        super().__init__("redis", ["redis-server", *place, *files], executable=find_program("redis-server"), cwd=folder)

    def is_ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


@pytest.fixture(scope="module")
def port():
    with running(RedisOverTLS) as server:
        yield server.port


def ping(address):
    with Connection(redis_server(address)) as broker, broker.channel() as channel:
        return channel.client.ping()


@pytest.mark.parametrize("options", ["", "?ssl_cert_reqs=CERT_REQUIRED", "?ssl_check_hostname=true"])
def test_an_unknown_certificate_is_refused(port, options):
    with pytest.raises(RedisError, match="certificate verify failed"):
        ping(f"rediss://:secret@127.0.0.1:{port}/0{options}")


def test_a_trusted_certificate_is_accepted_for_its_own_host_only(port, trusted_authority):
    assert ping(f"rediss://:secret@127.0.0.1:{port}/0")
    with pytest.raises(RedisError, match="Hostname mismatch"):
        ping(f"rediss://:secret@localhost:{port}/0")


def test_the_address_can_name_an_authority(port, tmp_path):
    assert ping(f"rediss://:secret@127.0.0.1:{port}?ssl_ca_certs={write_authority(tmp_path)}")


def test_a_worker_says_why_it_does_not_connect(port, installation):
    server = installation.serve(REDIS_URL=f"rediss://:secret@127.0.0.1:{port}/0")

    wait_for(lambda: "certificate verify failed" in server.output)
    assert "secret" not in server.output
