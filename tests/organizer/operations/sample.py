"""A small installation with something of everything, on the demo's invented news. Run these in its own process."""

import json
from datetime import UTC, datetime
from itertools import product

from django.contrib.auth.models import User
from django.core import serializers

from clustering.corrections.clusters import rename_cluster
from clustering.corrections.stories import split_cluster
from clustering.models import Cluster, Membership
from clustering.search import find_clusters, parse_query
from clustering.writer.run import cluster_waiting
from demo.stories import PROFILE_NAME, PROFILE_QUERY, load_stories
from organizer.accounts.api_tokens import issue_token
from organizer.folders.editing import create_folder
from organizer.folders.filing import file_items
from organizer.models import Channel, Delivery, Placement, Preferences, Profile, Star
from organizer.operations.backups.tables import stored_models
from organizer.profiles.updates import create_profile, update_profile
from organizer.trackers.editing import start_tracker
from scraper.models import Source, Story
from scraper.parsing.items import StoryRecord
from scraper.stories.removal import delete_stories
from scraper.stories.store import store_imported

PASSWORD = "a sample password"
NOTE = "Tabs\tand \\N, “quotes”,\nnew lines and 港口 survive."
CHOSEN_NAME = "A name that an editor chose"
RELEASED = datetime(2026, 3, 4, 9, 0, 0, 123456, tzinfo=UTC)


def record_of(story):
    return StoryRecord(
        id=story.id,
        url="",
        title=story.title,
        text=story.text,
        published=RELEASED - story.age,
        source=story.outlet.name,
        language="en",
    )


def import_wave(wave):
    store_imported(record_of(story) for story in load_stories() if story.wave == wave)
    cluster_waiting()


def fill():
    editor = User.objects.create_superuser("admin", password=PASSWORD)
    owner = User.objects.create_user("ann", password=PASSWORD)
    Preferences.objects.create(user=owner, time_zone="Europe/Lisbon")
    Source.objects.create(url="https://courier.example/feed", name="Alder Courier", active=False)
    import_wave(1)
    profile = create_profile(Profile(owner=owner, name=PROFILE_NAME, query=PROFILE_QUERY))
    import_wave(2)
    update_profile(profile)
    first = Membership.objects.earliest("pk")
    Star.objects.create(user=owner, story=first.story)
    Placement.objects.create(profile=profile, cluster=first.cluster, kind="pinned")
    folder = create_folder(owner, "Harbour", parent=create_folder(owner, "Dossiers"), note=NOTE)
    file_items(folder, profiles=[profile], clusters=[first.cluster], stories=[first.story])
    start_tracker(owner, clusters=[first.cluster], name="Tracker")
    channel = Channel.objects.create(profile=profile, kind="mail", secret="a sample secret")
    Delivery.objects.create(channel=channel, first_alert=0, last_alert=0, state="sent")
    issue_token(owner, "A sample token")
    largest = Cluster.objects.latest("story_count", "pk")
    rename_cluster(editor, largest.pk, CHOSEN_NAME)
    split_cluster(editor, largest.pk, [largest.memberships.filter(reprint_of=None).latest("pk").story_id])
    # Its ids must not be given out again.
    delete_stories(Story.objects.filter(pk=Story.objects.latest("pk").pk))
    cluster_waiting()


def print_holdings():
    tables = {
        model._meta.label: serializers.serialize("python", model._base_manager.order_by("pk"))
        for model in stored_models()
    }
    for model in stored_models():
        for row, field in product(tables[model._meta.label], model._meta.many_to_many):
            row["fields"][field.name].sort()  # They come in no order.
    found = [match.cluster_id for match in find_clusters(parse_query(PROFILE_QUERY)).clusters]
    print(json.dumps({"tables": tables, "found": found}, default=str))
