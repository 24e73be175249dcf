import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from organizer.folders import filing, tree
from organizer.folders.editing import create_folder, edit_folder, remove
from organizer.folders.filing import file_items
from organizer.folders.limits import DEEPEST, FolderError
from organizer.folders.moving import copy, move
from organizer.models import Folder, FolderItem
from organizer.models.folders import LONGEST_NOTE
from tests.organizer.folders.dossier import contents, nest, paths
from tests.organizer.news import event


def test_a_moved_folder_takes_along_what_is_inside_it(reader):
    _, middle, inner = nest(reader, "A", "B", "C")
    [other] = nest(reader, "D")
    items = file_items(inner, clusters=[event("Fire")])

    move(reader, other, folders=[inner, middle], items=items)

    assert paths(reader) == ["A", "D", "D › B", "D › B › C"]
    assert contents(inner) == {"Fire": []}


@pytest.mark.parametrize("transfer", [move, copy])
@pytest.mark.parametrize("depth", [0, 2])
def test_a_folder_cannot_go_inside_itself(reader, transfer, depth):
    chain = nest(reader, "A", "B", "C")
    [bystander] = nest(reader, "Z")

    with pytest.raises(FolderError, match="“A” cannot go inside itself"):
        transfer(reader, chain[depth], folders=[bystander, chain[0]])

    assert paths(reader) == ["A", "A › B", "A › B › C", "Z"]


def test_two_moves_at_once_cannot_make_a_cycle(transactional_db, reader, monkeypatch):
    first, second = create_folder(reader, "A"), create_folder(reader, "B")
    both_have_read, read_tree = threading.Barrier(2), tree.Tree

    def read_and_wait(owner_id):
        read = read_tree(owner_id)
        with suppress(threading.BrokenBarrierError):
            both_have_read.wait(timeout=0.3)
        return read

    def put(folder, target):
        try:
            move(reader, target, folders=[folder])
        except FolderError:
            return "refused"
        finally:
            connection.close()
        return "moved"

    monkeypatch.setattr(tree, "Tree", read_and_wait)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(put, [first, second], [second, first])) == ["moved", "refused"]
    assert paths(reader) in (["A", "A › B"], ["B", "B › A"])


def test_a_copy_is_deep_and_has_notes_of_its_own(reader):
    outer, inner = nest(reader, "A", "B")
    edit_folder(inner, note="About B")
    file_items(inner, clusters=[event("Fire")], note="Call the chief")

    copy(reader, None, folders=[outer])
    remove(reader, folders=[outer])

    assert paths(reader) == ["A (2)", "A (2) › B"]
    twin = Folder.objects.get(name="B")
    assert (twin.note, contents(twin)) == ("About B", {"Fire": ["Call the chief"]})


@pytest.mark.parametrize("transfer", [move, copy])
def test_an_item_that_meets_its_twin_hands_over_its_note(reader, transfer):
    source, target, fire = create_folder(reader, "A"), create_folder(reader, "B"), event("Fire")
    file_items(target, clusters=[fire], note="First")
    items = file_items(source, clusters=[fire], note="Second")

    transfer(reader, target, items=items)
    file_items(target, clusters=[fire], note="Second")

    assert target.items.get().note == "First\n\nSecond"
    assert source.items.count() == (transfer is copy)


def test_folders_side_by_side_have_different_names(reader):
    _, inner = nest(reader, "Fires", "fires")
    with pytest.raises(FolderError, match="already a folder named “Fires”"):
        create_folder(reader, "  FIRES ")

    move(reader, None, folders=[inner])

    assert paths(reader) == ["Fires", "fires (2)"]
    with pytest.raises(FolderError, match="already a folder"):
        edit_folder(inner, name="fires")


def test_the_depth_limit_holds_for_new_moved_and_copied_folders(reader):
    chain = nest(reader, *map(str, range(DEEPEST)))
    pair, _ = nest(reader, "A", "B")
    before = paths(reader)

    with pytest.raises(FolderError, match=f"{DEEPEST} deep"):
        create_folder(reader, "Too deep", chain[-1])
    for transfer in (move, copy):
        with pytest.raises(FolderError, match=f"{DEEPEST} deep"):
            transfer(reader, chain[-2], folders=[pair])

    assert paths(reader) == before


def test_going_past_a_size_limit_changes_nothing(reader, monkeypatch):
    monkeypatch.setattr(tree, "MOST_FOLDERS", 3)
    monkeypatch.setattr(filing, "MOST_ITEMS_IN_FOLDER", 2)
    monkeypatch.setattr(filing, "MOST_ITEMS", 3)
    outer, inner = nest(reader, "A", "B")
    clusters = [event(name) for name in "XYZ"]
    file_items(inner, clusters=clusters[:2])

    for refusal, attempt in {
        "3 folders": lambda: copy(reader, None, folders=[outer]),
        "holds 2 items": lambda: file_items(inner, clusters=clusters),
        "hold 3 items": lambda: copy(reader, None, folders=[inner]),
        "A note can have": lambda: file_items(outer, clusters=clusters[:1], note="x" * (LONGEST_NOTE + 1)),
        "Only folders": lambda: move(reader, None, items=inner.items.all()),
    }.items():
        with pytest.raises(FolderError, match=refusal):
            attempt()

    assert (Folder.objects.count(), FolderItem.objects.count()) == (2, 2)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.lists(st.tuples(st.sampled_from([move, copy]), st.integers(0, 50), st.sets(st.integers(0, 50))), max_size=5))
def test_any_moves_and_copies_leave_one_tree_with_every_note(reader, steps):
    with transaction.atomic():
        fire = event("Fire")
        for folder in nest(reader, "A", "B", "C") + nest(reader, "B", "A"):
            file_items(folder, clusters=[fire], note=f"Note {folder.pk}")
        notes = set(FolderItem.objects.values_list("note", flat=True))
        for transfer, target, chosen in steps:
            folders = list(Folder.objects.order_by("pk"))
            with suppress(FolderError):
                place = [None, *folders][target % (len(folders) + 1)]
                transfer(reader, place, folders=[folders[index] for index in chosen if index < len(folders)])

        assert len(set(paths(reader))) == Folder.objects.count() == FolderItem.objects.count()
        assert set(FolderItem.objects.values_list("note", flat=True)) == notes
        transaction.set_rollback(True)
