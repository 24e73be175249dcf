"""A user with one profile and one folder, who acts through the API and reads every output as its reader gets it."""

import io
import json
import re
from typing import NamedTuple

import feedparser
from bs4 import BeautifulSoup
from django.test import Client

from organizer.accounts.email_addresses import confirm_address
from organizer.alerts.channels import turn_off, turn_on
from organizer.folders.editing import create_folder
from organizer.models import Profile
from tests.organizer.api.conftest import Caller
from tests.organizer.folders.dossier import entries_in


class Judged(NamedTuple):
    hidden: set
    rejected: set
    examples: set
    pinned: set


class View(NamedTuple):
    """Clusters are given by id, and a mark is a state with a number of new stories."""

    page: dict  # the marks
    api: dict  # the marks
    api_headlines: list
    counts: tuple  # new, kept and dropped, as the heading gives them
    read: set  # among the page's rows
    headlines: list  # of the page's rows that are not dropped
    briefing: list
    total: int
    judged: Judged
    notes: dict  # by filed cluster
    feed: dict  # the clusters, by their entries' ids
    calls: list
    digests: list
    text: str  # the headlines and extracts of all outputs


class Reader:
    SIZE = 4

    def __init__(self, name, site, mailbox):
        self.api, self.browser, self.site, self.mailbox = Caller(name), Client(), site, mailbox
        self.user, self.hook = self.api.user, f"/{name}"
        self.user.email = f"{name}@example.org"
        self.user.save()
        confirm_address(self.user)
        self.browser.force_login(self.user)
        self.folder = create_folder(self.user, "Dossier")

    def follow(self, route, **fields):
        self.profile = Profile.objects.get(pk=self.api.ask("post", route, fields, status=201)["id"])
        self.do("patch", "", size=self.SIZE)
        self.turn_alerts_on()

    def do(self, method, route, **fields):
        """Whether it was accepted."""
        status = self.api.send(method, f"profiles/{self.profile.pk}{route}", fields).status_code
        assert status < 500 and status not in (401, 403, 404, 405, 429)
        return status == 200

    def turn_alerts_on(self):
        self.feed_url = f"/feeds/{turn_on(self.profile, 'feed').secret}.atom"
        turn_on(self.profile, "mail")
        turn_on(self.profile, "webhook", url=self.site.serve(self.hook, status=204))

    def turn_alerts_off(self):
        for kind in ("feed", "mail", "webhook"):
            turn_off(self.profile, kind)

    def look(self):
        """`calls` and `digests` hold what is in the receiver's log and the mailbox, which the caller empties."""
        address = self.profile.get_absolute_url()
        page, detail = self.browser.get(address), self.api.get(f"profiles/{self.profile.pk}")
        rows = page.context["rows"]
        briefing = BeautifulSoup(self.browser.get(f"{address}briefing.html").text, "lxml")
        feed = feedparser.parse(io.BytesIO(self.browser.get(self.feed_url).content)).entries
        calls = [json.loads(each.body)["data"]["cluster"] for each in self.site.requests if each.path == self.hook]
        mails = [mail.get_body(["html"]).get_content() for mail in self.mailbox if mail["To"] == self.user.email]
        listed = [
            {cluster.pk for cluster in page.context.get(name, [])}
            for name in ("hidden_clusters", "rejected_clusters", "relevant_clusters")
        ]
        pinned = {each["id"] for each in detail["clusters"] if each["pinned"]}
        unpinned = [row.cluster for row in rows if not row.pinned]
        texts = [f"{each.headline} {each.extract_outlet}" for each in unpinned]
        texts += [f"{each['headline']} {each['extract_source']}" for each in calls]
        texts += [f"{each['headline']} {each['extract_source']}" for each in detail["clusters"] if not each["pinned"]]
        texts += [entry.title for entry in feed if _cluster_ids(entry.link)[0] not in pinned]
        texts += [heading.text for mail in mails for heading in BeautifulSoup(mail, "lxml").select("h2")]
        return View(
            page={row.cluster.pk: (row.state, row.new_stories) for row in rows},
            api={each["id"]: (each["state"], each["new_stories"]) for each in detail["clusters"]},
            api_headlines=[each["headline"] for each in detail["clusters"] if each["state"] != "dropped"],
            counts=tuple(page.context["counts"][:3]),
            read={row.cluster.pk for row in rows if row.read},
            headlines=[row.cluster.headline for row in rows if row.state != "dropped"],
            briefing=[heading.text for heading in briefing.select("h2")],
            total=page.context["matched"],
            judged=Judged(*listed, pinned),
            notes={entry.cluster.pk: sorted(" ".join(entry.notes).split()) for entry in entries_in(self.folder)},
            feed={entry.id: _cluster_ids(entry.link)[0] for entry in feed},
            calls=[each["id"] for each in calls],
            digests=[pk for mail in mails for pk in _cluster_ids(mail)],
            text="\n".join(texts),
        )


def _cluster_ids(text):
    return [int(pk) for pk in re.findall(r"/clusters/(\d+)/", text)]
