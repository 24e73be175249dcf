"""The one view behind every API address.

Commands and workers load the site's addresses too. Resolving the API's here, on first use, spares them django-ninja,
pydantic and the schemas. It also gives an unknown address or method an answer in JSON.
"""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.urls import Resolver404, resolve, reverse
from django.views.decorators.csrf import csrf_exempt


@login_not_required
@csrf_exempt  # The API ignores cookies, so a request forged by another site has no user and needs no CSRF check.
def gateway(request: HttpRequest, route: str) -> HttpResponseBase:
    try:
        match = resolve(f"/{route.rstrip('/')}", urlconf="organizer.site.api_router")
    except Resolver404:
        return JsonResponse({"detail": f"There is no such route. {reverse('api_reference')} lists them."}, status=404)
    response: HttpResponseBase = match.func(request, **match.kwargs)
    if response.status_code == 405:
        detail = f"This route takes {response['Allow']}, not {request.method}."
        return JsonResponse({"detail": detail}, status=405, headers={"Allow": response["Allow"]})
    return response
