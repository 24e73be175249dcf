import pytest
from django.core import mail

from organizer.config.server_urls import mail_server, redis_server


@pytest.mark.parametrize(
    ("address", "port", "use_tls", "use_ssl"),
    [
        ("smtp://ann:p%40ss@localhost", 25, False, False),
        ("smtp+tls://ann:p%40ss@localhost", 587, True, False),
        ("smtp+ssl://ann:p%40ss@localhost", 465, False, True),
        ("smtp+tls://ann:p%40ss@localhost:2525", 2525, True, False),
    ],
)
def test_a_mail_address_sets_up_the_smtp_backend(settings, address, port, use_tls, use_ssl):
    settings.MAILERS = {"default": {"OPTIONS": mail_server(address)}}

    backend = mail.mailers.default

    assert (backend.host, backend.username, backend.password) == ("localhost", "ann", "p@ss")
    assert (backend.port, backend.use_tls, backend.use_ssl) == (port, use_tls, use_ssl)


@pytest.mark.parametrize("option", ["ssl_cert_reqs=CERT_NONE", "ssl_cert_reqs=optional", "ssl_check_hostname=False"])
def test_the_check_of_a_redis_certificate_cannot_be_turned_off(option):
    with pytest.raises(ValueError, match="ssl_ca_certs"):
        redis_server(f"rediss://localhost/0?{option}")
