import os

import jinja2
import pytest
from django.test.signals import template_rendered
from hypothesis import settings

from scraper.http.connections import tls_context
from tests.certificates import write_authority
from tests.installation import Installation

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def page_context(monkeypatch):
    """Fills `response.context`, which Django does only for its own templates."""
    render = jinja2.Template.render

    def announce_and_render(template, context):
        template_rendered.send(sender=template, template=template, context=context)
        return render(template, context)

    monkeypatch.setattr(jinja2.Template, "render", announce_and_render)


@pytest.fixture
def installation(tmp_path):
    installation = Installation(tmp_path)
    yield installation
    installation.stop()


@pytest.fixture
def trusted_authority(monkeypatch, tmp_path_factory):
    """Makes this process and its children trust the tests' certificates, as an administrator would. Gives the file."""
    path = write_authority(tmp_path_factory.mktemp("authority"))
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    tls_context.cache_clear()
    yield path
    tls_context.cache_clear()


@pytest.fixture
def reader(client, django_user_model):
    """A user with no special rights, as whom `client` is signed in."""
    user = django_user_model.objects.create_user("reader")
    client.force_login(user)
    return user
