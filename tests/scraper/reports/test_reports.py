"""Each folder here is a small invented site or file with a fault that has tripped up this reader or another.

In its case.json, `add` has the paths to add as sources while the folder is served, `then` a folder to serve for a
second fetch, `import` the files to import, and `expected` the right values. `{BASE}` in a file is the site's address.
"""

import base64
import json
import mimetypes
from pathlib import Path

import pytest
from django.core.management import call_command
from django.utils import timezone

from clustering.models import Membership
from clustering.writer.run import cluster_waiting
from scraper.models import Arrival, Source, Story
from scraper.sources.editing import add_source

CASES = sorted(path.parent for path in Path(__file__).parent.glob("*/case.json"))


def require_cookie(site):
    feed = site.routes["/feed.xml"]
    site.routes["/feed.xml"] = lambda handler: (
        feed(handler) if handler.headers["Cookie"] == "seen=1" else handler.reply("", 302, {"Location": "/check"})
    )
    site.serve("/check", status=302, headers={"Location": "/feed.xml", "Set-Cookie": "seen=1"})


def require_password(site):
    right = "Basic " + base64.b64encode(b"ann@home.example:p#ss/1").decode()
    refuse_unless(site, lambda headers: headers["Authorization"] == right, 401)


def require_browser(site):
    refuse_unless(site, lambda headers: headers["User-Agent"].startswith("Mozilla/"), 403)


def refuse_unless(site, is_welcome, status):
    for path, route in site.routes.items():
        site.routes[path] = lambda handler, route=route: (
            route(handler) if is_welcome(handler.headers) else handler.reply("", status)
        )


# What a case's `server` describes in words.
SERVERS = {
    "cookie-redirect": require_cookie,
    "basic-auth-articles": require_password,
    "user-agent-block": require_browser,
}


def listed(value):
    return value if isinstance(value, list) else [value]


def read(file, site):
    return file.read_bytes().replace(b"{BASE}", site.url("").encode())


def serve(folder, site):
    for file in filter(Path.is_file, folder.rglob("*")):
        path = "/" + file.relative_to(folder).as_posix().removesuffix("index.html")
        site.serve(path, read(file, site), content_type=mimetypes.guess_file_type(file)[0] or "")


def play(folder, case, site, scrape, tmp_path):
    for name in listed(case.get("import", [])):
        (tmp_path / name).write_bytes(read(folder / name, site))
        call_command(case.get("command", "import_stories"), str(tmp_path / name))
    if "add" not in case:
        return
    serve(folder, site)
    if "server" in case:
        SERVERS[folder.name](site)
    credentials = f"{case['credentials']}@" if "credentials" in case else ""
    for path in listed(case["add"]):
        add_source(f"http://{credentials}{site.host}{path}", full_text=not case.get("no_full_text"))
    scrape()
    if "then" in case:
        serve(folder / case["then"], site)
        scrape()


def count_clusters():
    Arrival.objects.update(ready_at=timezone.now())
    cluster_waiting()
    return len(set(Membership.objects.filter(main=True).values_list("cluster", flat=True)))


def check(name, value):
    stories = list(Story.objects.all())
    match name:
        case "count":
            assert len(stories) == value
        case "sources":
            assert Source.objects.count() == value
        case "clusters":
            assert count_clusters() == value
        case "title" | "titles":
            assert sorted(story.title for story in stories) == sorted(listed(value))
        case "url":
            assert sorted(story.url for story in stories) == sorted(listed(value))
        case "published":
            assert sorted(f"{story.published:%Y-%m-%dT%H:%M:%SZ}" for story in stories) == sorted(listed(value))
        case "text_contains":
            assert [(words, story.text) for story in stories for words in value if words not in story.text] == []
        case "text_not_contains":
            assert [(words, story.text) for story in stories for words in value if words in story.text] == []
        case "text_once":
            assert [story.text.count(value) for story in stories] == [1] * len(stories)
        case _:
            pytest.fail(f"There is no check for {name}.")


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_a_reported_fault_gives_the_right_stories(folder, site, scrape, tmp_path):
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))

    play(folder, case, site, scrape, tmp_path)

    assert not Source.objects.exclude(last_error="").values_list("last_error")
    for name, value in case["expected"].items():
        check(name, value)
