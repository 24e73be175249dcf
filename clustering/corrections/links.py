"""Corrections of the typed links between clusters."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from clustering.corrections.errors import ConflictError, CorrectionError
from clustering.corrections.history import Edit, active_corrections, correcting, require_latest
from clustering.corrections.lookups import checked_name, require_live_cluster
from clustering.corrections.models import Correction
from clustering.corrections.wording import quoted
from clustering.links import TypedLink, links_of
from clustering.models import Cluster, Link

Kind = Correction.Kind
_CONTRARIES = [{Link.Kind.CAUSE, Link.Kind.EFFECT}, {Link.Kind.EARLIER, Link.Kind.LATER}]


def add_link(author: User, cluster_id: int, other_id: int, kind: str, note: str = "") -> Correction:
    """`kind` says what the other cluster is to this one, such as its cause. The other shows the link in reverse."""
    with correcting(author, Kind.ADD_LINK) as edit:
        cluster, other, link_kind = (
            require_live_cluster(cluster_id),
            require_live_cluster(other_id),
            _checked_kind(kind),
        )
        if cluster == other:
            raise CorrectionError("Choose another cluster to link to.")
        for shown in _links_between(cluster, other):
            if shown.link_id and (shown.kind == link_kind or {shown.kind, link_kind} in _CONTRARIES):
                cause = _about(shown.link_id).first()
                raise ConflictError(f"These two are linked already, as {shown.label.lower()}.", cause)
        link = Link.objects.create(origin=cluster, target=other, kind=link_kind, note=checked_name(note, "note"))
        _record(edit, link.pk, cluster, other)
        edit.correction.summary = f"Linked {quoted(cluster)} to {quoted(other)} ({link_kind.label.lower()})"
    return edit.correction


def remove_link(author: User, cluster_id: int, other_id: int, kind: str) -> Correction:
    """An editor's link or an automatic one. The two clusters are not linked automatically again."""
    with correcting(author, Kind.REMOVE_LINK) as edit:
        cluster, other, link_kind = (
            require_live_cluster(cluster_id),
            require_live_cluster(other_id),
            _checked_kind(kind),
        )
        shown = next((link for link in _links_between(cluster, other) if link.kind == link_kind), None)
        if shown is None:
            cause = active_corrections().filter(kind=Kind.REMOVE_LINK, clusters=cluster).filter(clusters=other).first()
            raise ConflictError("That link is not there any more.", cause)
        link_id = shown.link_id or Link.objects.create(origin=cluster, target=other, kind=link_kind).pk
        Link.objects.filter(pk=link_id).update(suppressed=True)
        _record(edit, link_id, cluster, other)
        edit.correction.details["automatic"] = not shown.link_id
        edit.correction.summary = f"Unlinked {quoted(cluster)} from {quoted(other)} ({link_kind.label.lower()})"
    return edit.correction


def undo_add_link(edit: Edit) -> None:
    link_id = edit.correction.details["link"]
    require_latest(edit.correction, _about(link_id))
    Link.objects.filter(pk=link_id).delete()


def undo_remove_link(edit: Edit) -> None:
    correction = edit.correction
    link = Link.objects.filter(pk=correction.details["link"]).first()
    if link is None:
        raise ConflictError("One of the clusters has been deleted with its stories.")
    if correction.details["automatic"]:
        link.delete()
        return
    added = active_corrections().filter(kind=Kind.ADD_LINK, clusters=link.origin_id).filter(clusters=link.target_id)
    require_latest(correction, added)
    Link.objects.filter(pk=link.pk).update(suppressed=False)


def _checked_kind(kind: str) -> Link.Kind:
    if kind not in Link.Kind.values:
        raise CorrectionError(f"Choose a kind of link: {', '.join(Link.Kind.values)}.")
    return Link.Kind(kind)


def _links_between(cluster: Cluster, other: Cluster) -> list[TypedLink]:
    return [link for link in links_of(cluster) if link.cluster == other]


def _about(link_id: int) -> QuerySet[Correction]:
    """The active corrections that added or removed this link."""
    return active_corrections().filter(details__link=link_id)


def _record(edit: Edit, link_id: int, cluster: Cluster, other: Cluster) -> None:
    edit.correction.cluster, edit.correction.details = cluster, {"link": link_id}
    edit.correction.clusters.add(cluster, other)
