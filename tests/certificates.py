"""Certificates for TLS servers on loopback, signed by an authority that the tests make.

def test_https(trusted_authority):
    with Site(tls=server_context()) as site: ...
"""

import functools
import ssl
from pathlib import Path

import trustme

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "127.0.0.2")


@functools.cache
def authority() -> trustme.CA:
    """Nothing trusts it, until a test takes the `trusted_authority` fixture or passes on `write_authority`'s file."""
    return trustme.CA()


def write_authority(folder: Path) -> Path:
    path = folder / "authority.pem"
    authority().cert_pem.write_to_path(path)
    return path


def write_server_files(folder: Path, *names: str) -> tuple[Path, Path]:
    """The certificate's file and the key's, for a server in another process."""
    issued = authority().issue_cert(*(names or LOOPBACK_NAMES))
    certificate, key = folder / "server.pem", folder / "server.key"
    issued.cert_chain_pems[0].write_to_path(certificate)
    issued.private_key_pem.write_to_path(key)
    return certificate, key


def server_context(*names: str) -> ssl.SSLContext:
    """For a server in this process. Without names, its certificate is right for loopback."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority().issue_cert(*(names or LOOPBACK_NAMES)).configure_cert(context)
    return context
