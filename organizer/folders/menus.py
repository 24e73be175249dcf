"""The folder tree in the sidebar, and the "Add to folder" menu."""

from django.db.models import Exists, OuterRef
from django.http import HttpRequest

from organizer.folders.contents import filings_of
from organizer.folders.tree import Node, Tree
from organizer.models import Folder

FOLDERS_OFFERED = 8
# A tree this small starts unfolded.
SMALL_TREE = 12


def tree_of(request: HttpRequest) -> Tree:
    """Read once a request, for the page and its sidebar."""
    if "folder_tree" not in vars(request):
        vars(request)["folder_tree"] = Tree(request.user.pk or 0)
    tree: Tree = vars(request)["folder_tree"]
    return tree


def unfolded_nodes(tree: Tree, current: Node) -> list[Node]:
    return tree.root.descendants if len(tree.nodes) <= SMALL_TREE else current.path


def folders_offered(request: HttpRequest, kind: str, target_id: int) -> list[Folder]:
    """The folders that hold this profile, cluster or story, then those used last. Each says whether it `holds` it."""
    if not tree_of(request).root.children:
        return []
    owned = Folder.objects.filter(owner=request.user.pk or 0).select_related("parent")
    holding = owned.annotate(holds=Exists(filings_of(kind, target_id).filter(folder=OuterRef("pk"))))
    offered = holding.only("name", "parent__name").order_by("-holds", "-used_at")[:FOLDERS_OFFERED]
    # By name, so that filing does not reorder the open menu.
    return sorted(offered, key=lambda folder: (folder.name.casefold(), folder.pk))
