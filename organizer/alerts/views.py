"""A profile's alerts page, its feed, and the link that stops its digest."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import conditional_page, require_POST, require_safe

from organizer.alerts.channels import channel_of, turn_off, turn_on
from organizer.alerts.deliveries import queue_test, recent_deliveries, retry_now
from organizer.alerts.digest import why_no_mail
from organizer.alerts.feed import feed_url, render_feed
from organizer.alerts.forms import FORMS
from organizer.models import Channel
from organizer.profiles.access import own_profile
from organizer.web.access import SignedInRequest


def alerts(request: SignedInRequest, profile_id: int) -> HttpResponse:
    profile = own_profile(request.user, profile_id)
    forms = {kind: form_class(instance=channel_of(profile, kind)) for kind, form_class in FORMS.items()}
    if (kind := request.POST.get("kind")) in FORMS:
        form = forms[kind] = FORMS[kind](request.POST, instance=channel_of(profile, kind))
        if form.is_valid():
            channel = turn_on(profile, kind, **form.cleaned_data)
            messages.success(request, f"The {channel.get_kind_display().lower()} is on.")
            return redirect("alerts", profile.pk)
    feed_channel = forms[Channel.Kind.FEED].instance
    context = {
        "profile": profile,
        "forms": forms,
        "feed_url": feed_url(feed_channel, request) if feed_channel.pk else "",
        "why_no_mail": why_no_mail(request.user),
        "deliveries": recent_deliveries(profile),
    }
    return render(request, "alerts/alerts.html", context)


def stop(request: SignedInRequest, profile_id: int, channel_id: int) -> HttpResponse:
    channel = _own_channel(request, profile_id, channel_id)
    if request.method == "POST":
        turn_off(channel.profile, channel.kind)
        messages.success(request, f"The {channel.get_kind_display().lower()} is off.")
        return redirect("alerts", profile_id)
    return render(request, "alerts/turn_off.html", {"channel": channel, "profile": channel.profile})


@require_POST
def send_test(request: SignedInRequest, profile_id: int, channel_id: int) -> HttpResponse:
    channel = _own_channel(request, profile_id, channel_id)
    try:
        queue_test(channel)
        messages.success(request, "A test is on its way. Reload in a few seconds to see the result under Deliveries.")
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect("alerts", profile_id)


@require_POST
def retry(request: SignedInRequest, profile_id: int, channel_id: int) -> HttpResponse:
    retry_now(_own_channel(request, profile_id, channel_id))
    messages.success(request, "Trying again. Reload in a few seconds to see the result.")
    return redirect("alerts", profile_id)


def _own_channel(request: SignedInRequest, profile_id: int, channel_id: int) -> Channel:
    return get_object_or_404(own_profile(request.user, profile_id).channels, pk=channel_id)


@login_not_required
@require_safe
@conditional_page
def feed(request: HttpRequest, secret: str) -> HttpResponse:
    """The address is the credential, since feed readers cannot sign in."""
    feeds = Channel.objects.filter(kind=Channel.Kind.FEED, secret=secret, profile__owner__is_active=True)
    channel = feeds.select_related("profile__owner").first()
    if channel is None:
        return HttpResponse("There is no such feed, or it was turned off.", status=404, content_type="text/plain")
    return HttpResponse(
        render_feed(channel, request),
        content_type="application/atom+xml; charset=utf-8",
        headers={"X-Robots-Tag": "noindex"},
    )


@login_not_required
@csrf_exempt  # A mail program posts here with no cookie (RFC 8058). The address is the credential.
def unsubscribe(request: HttpRequest, secret: str) -> HttpResponse:
    """A GET only asks, since mail scanners open every link."""
    channel = Channel.objects.filter(kind=Channel.Kind.MAIL, secret=secret).first()
    if channel and request.method == "POST":
        turn_off(channel.profile, channel.kind)
    return render(request, "alerts/unsubscribe.html", {"channel": channel})
