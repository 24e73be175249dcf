"""One user's folders, read in one query, and the lock under which they change."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from organizer.folders.limits import DEEPEST, MOST_FOLDERS, FolderError
from organizer.models import Folder
from organizer.models.folders import LONGEST_NAME


@dataclass(eq=False)
class Node:
    """A folder in its place. The root has no folder: it is the top level, and its id is 0."""

    id: int
    name: str
    parent: Node | None = None
    children: list[Node] = field(default_factory=list)

    @property
    def path(self) -> list[Node]:
        """From the top-level folder down to this one."""
        return [*self.parent.path, self] if self.parent else []

    @property
    def full_name(self) -> str:
        return " › ".join(node.name for node in self.path)

    @property
    def descendants(self) -> list[Node]:
        """In reading order: each folder comes before those inside it."""
        return [node for child in self.children for node in (child, *child.descendants)]

    @property
    def family_ids(self) -> list[int]:
        return [node.id for node in (self, *self.descendants) if node.id]

    def child_named(self, name: str) -> Node | None:
        return next((child for child in self.children if child.name.casefold() == name.casefold()), None)

    def free_name(self, name: str) -> str:
        """The name, numbered if a folder in this one has it already."""
        taken = {child.name.casefold() for child in self.children}
        numbered = (f"{name[: LONGEST_NAME - 6]} ({number})" for number in count(2))
        return next(free for free in chain([name], numbered) if free.casefold() not in taken)

    def adopt(self, child: Node) -> None:
        if child.parent:
            child.parent.children.remove(child)
        child.parent = self
        self.children.append(child)


@prepared
def _folders_of(owner_id: Id) -> QuerySet[Any]:
    return Folder.objects.filter(owner=owner_id).values_list("pk", "name", "parent")


class Tree:
    def __init__(self, owner_id: int) -> None:
        rows = _folders_of(owner_id)
        self.root = Node(0, "Folders")
        self.nodes: dict[int, Node] = {0: self.root}
        children = defaultdict(list)
        for pk, name, parent_id in sorted(rows, key=lambda row: row[1].casefold()):
            self.nodes[pk] = Node(pk, name)
            children[parent_id or 0].append(self.nodes[pk])
        for parent_id, nodes in children.items():
            for node in nodes:
                self.nodes[parent_id].adopt(node)

    def node(self, folder: Folder | None) -> Node:
        """Someone else's folder is refused in the same words as a deleted one."""
        if folder is None:
            return self.root
        if folder.pk not in self.nodes:
            raise FolderError("That folder no longer exists.")
        return self.nodes[folder.pk]

    def check_limits(self) -> None:
        nodes = self.root.descendants
        if len(nodes) > MOST_FOLDERS:
            raise FolderError(f"You can have {MOST_FOLDERS} folders. Delete some first.")
        if any(len(node.path) > DEEPEST for node in nodes):
            raise FolderError(f"Folders nest {DEEPEST} deep at most. Choose a place nearer the top.")


@contextmanager
def changing_tree(owner_id: int) -> Iterator[Tree]:
    """A transaction with the tree as it is now. One user's changes take turns, so two moves cannot make a cycle."""
    with transaction.atomic():
        # SQLite ignores this: there the transaction itself is the lock.
        User.objects.select_for_update(no_key=True).filter(pk=owner_id).values_list("pk").first()
        yield Tree(owner_id)
