from django import template

from clustering.corrections.history import editors_placements
from clustering.models import Membership

register = template.Library()


@register.simple_tag(takes_context=True)
def editors_placement(context: template.RequestContext, membership: Membership) -> str:
    """The kind of correction that placed it, if one did. A page asks the database once for each cluster."""
    by_cluster: dict[int, dict[int, str]] = vars(context.request).setdefault("editors_placements", {})
    if membership.cluster_id not in by_cluster:
        by_cluster[membership.cluster_id] = editors_placements([membership.cluster_id])
    return by_cluster[membership.cluster_id].get(membership.pk, "")
