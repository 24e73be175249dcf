"""What the pages show of topics, links and breaking news."""

from django import template
from django.db.models import Exists

from clustering.breaking import breaking_now
from clustering.engine.topics.subjects import SUBJECTS
from clustering.links import links_of
from clustering.models import Topic

register = template.Library()

register.simple_tag(links_of, name="links_of")


@register.simple_tag
def outlets_gained() -> dict[int, int]:
    """By each breaking cluster."""
    return dict(breaking_now())


@register.filter
def value_for(values: dict[int, int], key: int) -> int | None:
    return values.get(key)


@register.filter
def subject_label(key: str) -> str:
    return SUBJECTS[key].label if key in SUBJECTS else ""


@register.simple_tag
def subjects_in_use() -> list[str]:
    in_use = {key: Exists(Topic.objects.filter(subject=key, cluster_count__gt=0)) for key in SUBJECTS}
    return [key for found in Topic.objects.values(**in_use)[:1] for key, exists in found.items() if exists]
