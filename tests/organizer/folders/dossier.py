from organizer.folders.contents import list_entries, load_entries
from organizer.folders.editing import create_folder
from organizer.folders.tree import Tree
from organizer.visibility.mutes import Mutes


def nest(owner, *names, parent=None):
    """Folders, each inside the one before."""
    made = []
    for name in names:
        parent = create_folder(owner, name, parent)
        made.append(parent)
    return made


def paths(owner):
    return [node.full_name for node in Tree(owner.pk).root.descendants]


def contents(folder):
    return {entry.title: entry.notes for entry in entries_in(folder)}


def entries_in(folder):
    return load_entries(list_entries([folder.pk]), Mutes())
