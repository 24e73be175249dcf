"""Some addresses only take a form. A browser can still be led to open one, as from its history."""

from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import get_script_prefix, is_valid_path

from organizer.web.middleware import Handler


def open_nearest_page(get_response: Handler) -> Handler:
    """Sends a browser from /profiles/3/update/ to /profiles/3/, in place of its own page for status 405."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        is_browsing = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        # The API's refusals explain themselves.
        if response.status_code != 405 or not is_browsing or response["Content-Type"] == "application/json":
            return response
        steps = request.path_info.strip("/").split("/")
        above = ("".join(f"{step}/" for step in steps[:count]) for count in reversed(range(len(steps))))
        return HttpResponseRedirect(get_script_prefix() + next(path for path in above if is_valid_path(f"/{path}")))

    return middleware
