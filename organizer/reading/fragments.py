"""Small pieces of pages, rendered once for each set of values.

A fragment sees nothing but the values that it is remembered by: no request, user or model. So it is never stale and
never someone else's. Times go in as text, since the clock and the time zone are not among those values.
"""

from collections.abc import Hashable
from functools import lru_cache

from django.template import Context, Engine
from django.urls import get_script_prefix
from django.utils.safestring import SafeString

FRAGMENTS_KEPT = 5000


def render_fragment(template_name: str, **values: Hashable) -> SafeString:
    return _render(template_name, get_script_prefix(), **values)


# Typed, so that text never gets the fragment of equal text that was marked safe.
@lru_cache(maxsize=FRAGMENTS_KEPT, typed=True)
def _render(template_name: str, script_prefix: str, **values: Hashable) -> SafeString:
    return Engine.get_default().get_template(template_name).render(Context(values, use_l10n=False))
