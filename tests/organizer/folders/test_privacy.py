"""One user tries every folder address and every posted field with the ids of another's things."""

import itertools

import pytest
from django.urls import reverse

from organizer.folders.editing import create_folder
from organizer.folders.filing import file_items
from organizer.folders.limits import FolderError
from organizer.folders.moving import copy, move
from organizer.folders.urls import urlpatterns
from organizer.models import Folder, FolderItem, Profile
from organizer.profiles.updates import create_profile
from tests.organizer.news import event

SECRET = "Secretive"
ACTIONS = ["cut", "paste", "copy", "paste", "move_to", "copy_to", "track", "remove", "remove_for_good", "clear"]


@pytest.fixture
def item(reader):
    folder = create_folder(reader, SECRET, note=SECRET)
    file_items(folder, profiles=[create_profile(Profile(owner=reader, name=SECRET, query="harbour"))])
    return file_items(folder, clusters=[event("Harbour fire")], note=SECRET)[0]


def belongings(user):
    return list(user.folders.values()), list(FolderItem.objects.filter(folder__owner=user).values())


def test_no_address_reaches_the_folders_of_someone_else(client, reader, item, admin_client, settings):
    settings.ORGANIZER_PUBLIC = True
    before = belongings(reader)
    client.logout()
    ids = {"folder_id": item.folder_id, "item_id": item.pk, "profile_id": Profile.objects.get().pk, "extension": "md"}
    form = {"name": "Mine", "note": "Mine", "action": "remove_for_good", "everything": "on"}

    for pattern, method in itertools.product(urlpatterns, ["get", "post"]):
        url = reverse(pattern.name, kwargs={name: ids[name] for name in pattern.pattern.converters})
        response = getattr(admin_client, method)(url, form)
        assert SECRET not in response.text, url
        assert not pattern.pattern.converters or response.status_code in (404, 405), url
        assert "/login/" in getattr(client, method)(url, form).url

    assert SECRET not in admin_client.get(f"/clusters/{item.cluster_id}/").text
    assert belongings(reader) == before


def test_no_posted_id_reaches_the_folders_of_someone_else(reader, item, admin_user, admin_client):
    before, theirs, profile = belongings(reader), item.folder_id, Profile.objects.get()
    mine = create_folder(admin_user, "Mine")
    [my_item] = file_items(mine, clusters=[item.cluster])
    arrange = f"/folders/{mine.pk}/arrange/"
    attempts = [
        *((arrange, {"action": each, "folders": theirs, "items": item.pk, "target": mine.pk}) for each in ACTIONS),
        *((arrange, {"action": each, "items": my_item.pk, "target": theirs}) for each in ("move_to", "copy_to")),
        (f"/folders/add/?cluster={item.cluster_id}", {"folder": theirs, "new_folder": "Inside"}),
        (f"/folders/add/now/?cluster={item.cluster_id}", {"folder": theirs}),
        (f"/folders/add/?profile={profile.pk}", {"folder": mine.pk}),
        (f"/folders/add/now/?profile={profile.pk}", {"folder": mine.pk}),
    ]

    for url, form in attempts:
        assert SECRET not in admin_client.post(url, form, follow=True).text, form

    assert belongings(reader) == before
    assert (admin_user.folders.get(), mine.items.get(), Profile.objects.get()) == (mine, my_item, profile)


def test_the_functions_check_ownership_themselves(item, admin_user):
    mine = create_folder(admin_user, "Mine")
    for attempt in [
        lambda: create_folder(admin_user, "Inside", item.folder),
        lambda: file_items(mine, profiles=[Profile.objects.get()]),
        lambda: copy(admin_user, mine, items=[item]),
        lambda: copy(admin_user, mine, folders=[item.folder]),
        lambda: move(admin_user, item.folder, folders=[mine]),
    ]:
        with pytest.raises(FolderError, match="no longer"):
            attempt()
    assert Folder.objects.filter(parent=None).count() == 2
