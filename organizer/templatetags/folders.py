"""The folder tree in the sidebar, and the "Add to folder" menu."""

from typing import Any

from django import template
from django.db.models import Exists, OuterRef
from django.http import HttpRequest

from clustering.models import Cluster
from organizer.folders.contents import filings_of
from organizer.folders.tree import Tree
from organizer.models import Folder, Profile
from scraper.models import Story

register = template.Library()

FOLDERS_OFFERED = 8
# A tree this small starts unfolded.
SMALL_TREE = 12


def tree_of(request: HttpRequest) -> Tree:
    """Read once a request, for the page and its sidebar."""
    if "folder_tree" not in vars(request):
        vars(request)["folder_tree"] = Tree(request.user.pk or 0)
    tree: Tree = vars(request)["folder_tree"]
    return tree


@register.inclusion_tag("folders/tree.html", takes_context=True)
def folder_tree(context: template.RequestContext) -> dict[str, Any]:
    tree, current = tree_of(context.request), context.get("folder")
    node = tree.nodes.get(current.pk, tree.root) if current else tree.root
    unfolded = tree.root.descendants if len(tree.nodes) <= SMALL_TREE else node.path
    return {"nodes": tree.root.children, "current": node, "unfolded": unfolded}


@register.inclusion_tag("folders/add_button.html", takes_context=True)
def add_to_folder(context: template.RequestContext, thing: Profile | Cluster | Story) -> dict[str, Any]:
    """Offers the folders that hold the thing, then those that were used last."""
    query = f"{thing._meta.model_name}={thing.pk}"
    if not tree_of(context.request).root.children:
        return {"query": query}
    owned = Folder.objects.filter(owner=context.request.user.pk or 0).select_related("parent")
    holding = owned.annotate(holds=Exists(filings_of(thing).filter(folder=OuterRef("pk"))))
    offered = holding.only("name", "parent__name").order_by("-holds", "-used_at")[:FOLDERS_OFFERED]
    return {
        # By name, so that filing does not reorder the open menu.
        "offered": sorted(offered, key=lambda folder: (folder.name.casefold(), folder.pk)),
        "is_filed": any(folder.holds for folder in offered),
        "query": query,
        "outcome": context.get("outcome"),
    }
