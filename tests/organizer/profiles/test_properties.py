"""Two users' marks, alerts, judgements, reading and notes, through random news, merges, splits, corrections and undos.

Ann has a saved query and Ben a tracker. A failure lists every rule that was broken, with the first step that broke it.
"""

import random
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from clustering.changes import changing_clusters
from clustering.corrections.clusters import merge_clusters, rename_cluster
from clustering.corrections.errors import CorrectionError
from clustering.corrections.history import active_corrections
from clustering.corrections.stories import add_stories, move_stories, remove_stories, split_cluster
from clustering.corrections.topics import create_topic, move_cluster
from clustering.corrections.undo import undo_correction
from clustering.models import Cluster, Membership
from organizer.alerts.schedule import queue_due_digests
from organizer.folders.filing import file_items
from organizer.models import Channel, Mute
from organizer.profiles import ranking
from organizer.reading.watermarks import latest_watermark
from scraper.models import Story
from tests.clustering import news
from tests.clustering.corrections.editors import make_editor, wording
from tests.loopback import Site
from tests.mailbox import smtp_server
from tests.organizer.alerts.conftest import check, send
from tests.organizer.news import merge, split
from tests.organizer.profiles.readers import Reader

SUBJECTS = {"harbour": "Karsholm harbour wall", "orchard": "Tolvern orchard blight", "ballot": "Ballot"}
OUTLETS = ["Courier", "Herald", "Gazette", "Bugle"]
MUTES = [("word", "regatta"), ("outlet", "Bugle")]


def stories_by_cluster(**filters):
    held = defaultdict(list)
    for cluster, story in Membership.objects.filter(**filters).order_by("pk").values_list("cluster", "story"):
        held[cluster].append(story)
    return dict(held)


def marked(marks):
    return {pk: mark for pk, mark in marks.items() if mark != ("kept", 0)}


class Game:
    """Each move makes one or more steps. `step` checks what must always hold, and the move what is its own."""

    def __init__(self, seed, site, mailbox):
        self.chance, self.site, self.mailbox, self.editor = random.Random(seed), site, mailbox, make_editor("ed")
        self.ann, self.ben = self.readers = Reader("ann", site, mailbox), Reader("ben", site, mailbox)
        self.log, self.broken, self.subject_of, self.query = [], {}, {}, "harbour"
        self.events = [*SUBJECTS, *SUBJECTS, "harbour", "orchard", "harbour"]
        for _ in range(3):
            self.publish(range(9))
        self.ann.follow("profiles", query=self.query)
        self.ben.follow("trackers", cluster_ids=[news.membership("event 0-0").cluster_id])
        # For each reader: the stories that the marks may tell of, and those that have arrived since.
        self.window, self.waiting = defaultdict(set), defaultdict(set)
        self.sent, self.notes, self.read = defaultdict(set), defaultdict(list), defaultdict(set)
        self.views = {reader: reader.look() for reader in self.readers}
        self.entries = {entry for view in self.views.values() for entry in view.feed}

    def expect(self, rule, holds):
        if not holds:
            self.broken.setdefault(rule, f"step {len(self.log)}: {', '.join(self.log[-4:])}")

    def step(self, name, arrived=frozenset()):
        self.log.append(name)
        news.cluster()
        check()
        Channel.objects.filter(kind="mail").update(due_at=timezone.now())
        queue_due_digests(seconds=60)
        send()
        self.before, self.views = self.views, {reader: reader.look() for reader in self.readers}
        self.site.requests.clear()
        self.mailbox.clear()
        held = stories_by_cluster()
        for reader, view in self.views.items():
            self.check_outputs(reader, view, held)
            self.check_alerts(reader, view, {pk for pk, stories in held.items() if arrived.intersection(stories)})

    def unmuted(self, reader, story_ids):
        mutes = Mute.objects.filter(user=reader.user).values_list("text", flat=True)
        stories = Story.objects.filter(pk__in=story_ids)
        return {each.pk for each in stories if not any(text in f"{each.title} {each.outlet}" for text in mutes)}

    def check_outputs(self, reader, view, held):
        for pk, (state, count) in view.api.items():
            arrivals = len(self.window[reader].intersection(held[pk]))
            self.expect("NEW needs a new story", arrivals or state != "new")
            self.expect("+N counts new stories", count <= arrivals)
        mutes = [mute.text for mute in Mute.objects.filter(user=reader.user)]
        self.expect("page and API agree", view.page == view.api and view.headlines == view.api_headlines)
        states = [state for state, _ in view.page.values()]
        self.expect("the heading counts the rows", view.counts == tuple(map(states.count, ("new", "kept", "dropped"))))
        for pk in view.page:
            # An editor can give a story a second cluster, in which it is read apart.
            members = set(Membership.objects.filter(cluster=pk).values_list("pk", "story"))
            unread = {story for member, story in members if member not in self.read[reader]}
            is_read = len(unread) < len(members) and not self.unmuted(reader, unread)
            self.expect("read follows the stories", (pk in view.read) == is_read)
        agree = len(view.briefing) == len(view.headlines) and all(
            map(str.__contains__, view.briefing, view.headlines, strict=True)
        )
        self.expect("page and briefing agree", agree)
        self.expect("muted shows nowhere", not any(text in view.text for text in mutes))
        out = (view.judged.hidden | view.judged.rejected) - view.judged.pinned
        self.expect(
            "hidden and rejected show nowhere",
            out.isdisjoint([*view.api, *view.feed.values(), *view.calls, *view.digests]),
        )
        kept = sorted(note for notes in view.notes.values() for note in notes)
        self.expect("each note is in one row", kept == sorted(self.notes[reader]))

    def check_alerts(self, reader, view, grown):
        self.expect("an alert needs a story that has just arrived", grown.issuperset(view.calls))
        self.expect("webhook and digest agree", sorted(view.calls) == sorted(view.digests))
        entered = {pk for entry, pk in view.feed.items() if entry not in self.entries}
        self.expect("the feed has what was sent", entered.issuperset(view.calls))
        self.expect("the feed has each cluster once", len(set(view.feed.values())) == len(view.feed))
        self.entries.update(view.feed)
        sent = {(pk, min(stories_by_cluster(cluster=pk)[pk])) for pk in view.calls}
        self.expect("no cluster is sent twice", self.sent[reader].isdisjoint(sent))
        self.sent[reader] |= sent

    def publish(self, events):
        records = []
        for event in events:
            subject, number = self.events[event], len(self.subject_of) + len(records)
            published = timezone.now() - timedelta(days=100 / (event + 1) ** 1.5, minutes=500 - number)
            told = news.story(f"event {event}", number, source=self.chance.choice(OUTLETS), published=published)
            title = f"{SUBJECTS[subject]} {told.title}{' regatta' if event % 5 == 3 else ''}"
            records.append((subject, told, title))
        story_ids = news.cluster(*(replace(told, title=title) for _, told, title in records))
        self.subject_of.update(zip(story_ids, (subject for subject, _, _ in records), strict=True))
        return set(story_ids)

    def matching(self):
        held = stories_by_cluster()
        return {pk for pk, stories in held.items() if any(self.subject_of[each] == self.query for each in stories)}

    def pick(self, *preferred, least=1, **filters):
        """A cluster with at least this many stories of its own, and those stories. Mostly one of the `preferred`."""
        held = {pk: own for pk, own in stories_by_cluster(main=True, **filters).items() if len(own) >= least}
        likely = sorted(held.keys() & {pk for ids in preferred for pk in ids})
        pk = self.chance.choice(likely if likely and self.chance.random() < 0.9 else sorted(held) or [None])
        return pk, held.get(pk, [])

    def noticed(self):
        """The clusters that a user has judged or filed, or else is shown."""
        chosen = {pk for view in self.views.values() for ids in (*view.judged, view.notes) for pk in ids}
        return chosen if self.chance.random() < 0.6 else self.views[self.chance.choice(self.readers)].api

    def arrive(self):
        newest = len(self.events)
        self.events.append(self.chance.choice([*SUBJECTS, *[self.query] * 5]))
        arrived = self.publish([*self.chance.choices(range(newest), k=2), *[newest] * self.chance.randint(1, 4)])
        for reader in self.readers:
            self.waiting[reader] |= arrived
        return arrived

    def play_news(self):
        arrived = self.arrive()
        self.step("news", arrived)
        if self.chance.random() < 0.6:
            reader = self.chance.choice(self.readers)
            calls = self.views[reader].calls
            self.play_update(reader)
            fresh = {pk for pk, stories in stories_by_cluster().items() if arrived.issuperset(stories)}
            self.expect("a new top cluster is sent", fresh & self.views[reader].page.keys() <= set(calls))

    def play_update(self, reader=None, method="post", route="/update", **fields):
        reader = reader or self.chance.choice(self.readers)
        reader.do(method, route, **fields)
        self.window[reader] = window = self.waiting.pop(reader, set())
        self.step(f"{reader.user} {'edits' if fields else 'updates'}")
        shown = {pk for pk, (state, _) in self.before[reader].api.items() if state != "dropped"}
        view, held = self.views[reader], stories_by_cluster()
        if fields:
            self.expect("an edit marks nothing without news", window or not marked(view.api))
        elif not window and len(shown) <= reader.SIZE:
            staying = (shown - view.judged.hidden) & (self.matching() if reader is self.ann else view.judged.examples)
            self.expect("nothing vanishes without news", staying <= view.api.keys())
        for pk, (state, count) in view.api.items():
            arrivals = len(self.unmuted(reader, window.intersection(held[pk])))
            if state == "dropped":
                self.expect("DROPPED was shown", pk in shown)
            elif arrivals:
                self.expect("news is marked", (state, count) == (("kept", arrivals) if pk in shown else ("new", 0)))
        if reader is self.ann:
            matching = self.matching() - view.judged.hidden | view.judged.pinned
            self.expect("the total counts every match", view.total == len(matching))

    def play_new_query(self):
        self.query = "orchard" if self.query == "harbour" else "harbour"
        self.play_update(self.ann, "patch", "", query=self.query)
        self.step("news", self.arrive())

    def play_alerts_off_and_on(self):
        reader = self.chance.choice(self.readers)
        reader.turn_alerts_off()
        arrived = self.arrive()
        reader.turn_alerts_on()
        self.step(f"{reader.user} misses news", arrived)
        self.expect("alerts that are turned on send nothing stored", not self.views[reader].calls)

    def play_split_of_the_latest_news(self):
        self.step("news", self.arrive())
        pk, own = self.pick(self.views[self.ann].calls, least=2)
        split_cluster(self.editor, pk, own[: len(own) // 2])
        self.step(f"ed splits {pk}")
        self.play_news()

    def play_verdict(self, *verdicts):
        judged = self.views[self.ben].judged
        relevant = self.chance.choice(verdicts or [False, True, None])
        pk, _ = self.pick(judged.rejected if relevant is None else self.views[self.ben].api.keys() - judged.examples)
        if not self.ben.do("post", "/feedback", relevant=relevant, cluster_ids=[pk]):
            return
        waiting = self.waiting.pop(self.ben, set())
        self.window[self.ben] |= waiting
        self.step(f"ben judges {pk} {relevant}")
        before, after = self.before[self.ben], self.views[self.ben]
        self.expect("feedback alone marks nothing", waiting or marked(after.api).keys() <= marked(before.api).keys())
        said = (pk in after.judged.examples, pk in after.judged.rejected)
        self.expect("a verdict holds", said == (relevant is True, relevant is False))
        others = [(each.judged.examples | each.judged.rejected) - {pk} for each in (before, after)]
        self.expect("a verdict is on one cluster", others[1] <= others[0])

    def play_place(self):
        reader, place = self.chance.choice(self.readers), self.chance.choice(["hidden", "hidden", "pinned", "ranked"])
        judged = self.views[reader].judged
        pk, _ = self.pick(judged.hidden | judged.pinned if place == "ranked" else self.views[reader].api)
        reader.do("put", f"/clusters/{pk}", place=place)
        self.step(f"{reader.user} has {pk} {place}")
        judged = self.views[reader].judged
        self.expect(
            "a place holds", (pk in judged.hidden, pk in judged.pinned) == (place == "hidden", place == "pinned")
        )

    def play_hide_and_bring_back(self):
        self.play_update(self.ann)
        for pk in sorted(self.matching() & self.views[self.ann].api.keys())[-1:]:
            if self.views[self.ann].api[pk][0] != "dropped" and pk not in self.views[self.ann].judged.pinned:
                self.ann.do("put", f"/clusters/{pk}", place="hidden")
                self.play_update(self.ann)
                self.ann.do("put", f"/clusters/{pk}", place="ranked")
                self.step(f"ann brings back {pk}")
                self.expect("Bring back acts at once", pk in self.views[self.ann].api)

    def play_mute(self):
        reader, (kind, text) = self.chance.choice(self.readers), self.chance.choice(MUTES)
        if not Mute.objects.filter(user=reader.user, text=text).delete()[0]:
            reader.browser.post("/muted/", {"kind": kind, "text": text})
        self.step(f"{reader.user} toggles {text}")

    def play_read(self):
        for reader in self.readers:
            for pk in self.views[reader].page:
                members = set(Membership.objects.filter(cluster=pk).values_list("pk", flat=True))
                press = self.chance.choice(["read", "read", "unread"])
                reader.browser.post("/read/", {press: pk, "mark": latest_watermark()})
                self.read[reader] = self.read[reader] | members if press == "read" else self.read[reader] - members
        self.step("both read")

    def play_hiding_before_the_digest(self):
        """The alert has been raised, and its mail and call are still to go."""
        arrived = self.arrive()
        news.cluster()
        check()
        for reader in self.readers:
            if alert := reader.profile.alerts.order_by("pk").last():
                reader.do("put", f"/clusters/{alert.cluster_id}", place="hidden")
        self.step("both hide their last alert", arrived)

    def file(self, reader, pk):
        self.notes[reader].append(note := f"note{len(self.log)}")
        file_items(reader.folder, clusters=[Cluster.objects.get(pk=pk)], note=note)
        self.step(f"{reader.user} files {pk}")
        return note

    def play_file(self):
        self.file(self.chance.choice(self.readers), self.pick(self.noticed())[0])

    def play_stray(self):
        """An editor or the engine moves one story of several to another cluster."""
        self.play_verdict(False)
        by_editor = self.chance.random() < 0.7
        loose = {} if by_editor else {"story__keep_together": None}
        judged = [ids for view in self.views.values() for ids in view.judged[:3]]
        (source, own), (target, _) = self.pick(*judged, least=3, **loose), self.pick(self.views[self.ben].api, least=2)
        if not (source and target) or source == target:
            return
        story = self.chance.choice(own)
        if by_editor:
            move_stories(self.editor, source, [story], target)
        else:
            split([story], Cluster.objects.get(pk=target))
        self.step(f"{'ed' if by_editor else 'engine'} moves {story} from {source} to {target}")
        for reader in self.readers if by_editor else []:
            before, after = self.before[reader].judged, self.views[reader].judged
            self.expect("a moved story hides no other cluster", after.hidden <= before.hidden)
            self.expect("a moved story rejects no other cluster", after.rejected - {source} <= before.rejected)
            self.expect("a moved story makes no example", after.examples <= before.examples)
            self.expect("an editor moves no pin", after.pinned == before.pinned)

    def play_engine(self):
        free = partial(self.pick, self.noticed(), story__keep_together=None)
        (one, own), (other, _) = free(least=2), free()
        if one and self.chance.random() < 0.6:
            split(self.chance.sample(own, len(own) // 2))
            self.step(f"engine splits {one}")
        elif one and one != other:
            with changing_clusters() as changed:
                merge(*(Cluster.objects.get(pk=pk) for pk in (one, other)))
                changed.update([one, other])
            self.step(f"engine merges {one} into {other}")

    def correct(self):
        (one, own), (other, _) = self.pick(self.noticed()), self.pick()
        some = self.chance.sample(own, self.chance.randint(1, max(len(own) // 2, 1)))
        correct, *arguments = self.chance.choice(
            [
                (split_cluster, one, some),
                (remove_stories, one, some),
                (move_stories, one, some, other),
                (add_stories, some, other),
                (merge_clusters, one, other),
                (rename_cluster, one, f"Name {len(self.log)}"),
                (move_cluster, one, Cluster.objects.get(pk=other).topic_id),
                (create_topic, f"Topic {len(self.log)}", [one]),
            ]
        )
        with suppress(CorrectionError):
            correction = correct(self.editor, *arguments)
            self.step(f"{correct.__name__}{tuple(arguments)}")
            return correction

    def undo(self, correction):
        undo_correction(self.editor, correction.pk)
        self.step(f"undo {correction.kind}")

    def play_correction(self):
        self.correct()

    def play_late_undo(self):
        if corrections := list(active_corrections()):
            with suppress(CorrectionError):
                self.undo(self.chance.choice(corrections))

    def play_correction_and_undo(self):
        views, shown = self.views, wording()
        if not (correction := self.correct()):
            return
        self.undo(correction)
        texts = [[(each["headline"], each["extract"]) for each in side] for side in (shown, wording())]
        self.expect("undo restores headlines and extracts", texts[0] == texts[1])
        self.expect("undo restores terms and topics", wording() == shown)
        for reader, view in self.views.items():
            for part in ("api", "judged", "notes", "feed"):
                self.expect("undo restores what users see", getattr(view, part) == getattr(views[reader], part))
        if correction.kind == "create_topic":
            page = self.ann.browser.get(f"/topics/{correction.topic_id}/", follow=True)
            self.expect("undo leaves no empty topic", page.context["rows"])

    def play_work_during_a_merge(self):
        self.play_update(self.ann)
        matching, view = self.matching(), self.views[self.ann]
        shown = sorted(pk for pk in matching & view.api.keys() if view.api[pk][0] != "dropped")
        others = sorted(stories_by_cluster().keys() - matching - view.judged.hidden - view.judged.pinned)
        if not (shown and others):
            return
        one, other = self.chance.choice(shown), self.chance.choice(others)
        first = self.file(self.ann, one)
        correction = merge_clusters(self.editor, one, other)
        second = self.file(self.ann, other)
        self.play_update(self.ann)
        self.undo(correction)
        view = self.views[self.ann]
        self.expect("undo parts the notes", first in view.notes.get(one, []) and second in view.notes.get(other, []))
        self.expect("undo shows the matching cluster", other not in view.api)


MOVES = [name for name in vars(Game) if name.startswith("play_")]
MOVES += [
    "play_read",
    "play_mute",
    "play_news",
    "play_place",
    "play_stray",
    "play_correction_and_undo",
    "play_correction_and_undo",
]


@pytest.mark.parametrize("seed", range(3))
def test_the_rules_hold_after_every_step(transactional_db, settings, monkeypatch, seed):
    # So that this small archive has matches that are too old to be ranked.
    monkeypatch.setattr(ranking, "find_clusters", partial(ranking.find_clusters, limit=10))
    with Site() as site, smtp_server(settings) as mailbox:
        game = Game(seed, site, mailbox)
        for move in game.chance.sample(MOVES, len(MOVES)):
            getattr(game, move)()
    assert not game.broken, "\n".join(f"{rule}: {where}" for rule, where in game.broken.items())
    assert any(game.sent.values())
