from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import patch_cache_control

from organizer.web.parameters import is_fragment_request

Handler = Callable[[HttpRequest], HttpResponseBase]


def private_by_default(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if is_fragment_request(request):
            # After Back, a browser would answer these from its cache without asking, even under no-cache.
            patch_cache_control(response, private=True, no_store=True)
        elif not response.has_header("Cache-Control"):
            # Pages are personal: no shared cache may keep one.
            patch_cache_control(response, private=True, no_cache=True)
        return response

    return middleware
