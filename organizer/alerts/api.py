from datetime import datetime
from typing import Annotated

from django.http import HttpRequest
from ninja import Router
from pydantic import AliasPath, BaseModel, Field

from organizer.alerts.channels import channel_of, turn_off, turn_on
from organizer.alerts.deliveries import recent_deliveries
from organizer.alerts.feed import feed_url
from organizer.alerts.forms import FORMS
from organizer.api.inputs import Body, Text, filled_form, spelled_out
from organizer.models import Channel, Delivery
from organizer.profiles.access import own_profile
from organizer.web.access import SignedInRequest

router = Router(tags=["Alerts"])

Kind = Channel.Kind
ChannelKind = Annotated[Kind, spelled_out(Kind)]


class ChannelOptions(Body):
    url: Text = Field("", description="For a webhook.")
    weekday: int | None = Field(None, description="For mail: 0 (Monday) to 6, or null for every day.")
    hour: int = Field(7, description="For mail, in your time zone.")


class ChannelDetail(BaseModel):
    kind: ChannelKind
    url: str | None = Field(default=None, description="The feed's private address, or the webhook's receiver.")
    secret: str | None = Field(default=None, description="What the webhook is signed with.")
    weekday: int | None = None
    hour: int | None = None
    due_at: datetime | None = None
    stopped_at: datetime | None = Field(
        default=None, description="When the webhook's receiver answered 410. Put the webhook again to restart it."
    )


class DeliveryDetail(BaseModel):
    kind: ChannelKind = Field(validation_alias=AliasPath("channel", "kind"))
    subject: str
    state: Annotated[Delivery.State, spelled_out(Delivery.State)]
    attempts: int
    error: str
    queued_at: datetime
    due_at: datetime | None


class Alerts(BaseModel):
    channels: list[ChannelDetail]
    deliveries: list[DeliveryDetail] = Field(description="Those that are failing, then the latest.")


@router.get("/profiles/{int:profile_id}/alerts", response=Alerts)
def read_alerts(request: SignedInRequest, profile_id: int) -> Alerts:
    profile = own_profile(request.user, profile_id)
    return Alerts(
        channels=[_describe(request, channel) for channel in profile.channels.order_by("kind")],
        deliveries=[DeliveryDetail.model_validate(each, from_attributes=True) for each in recent_deliveries(profile)],
    )


@router.put("/profiles/{int:profile_id}/alerts/{kind}", response=ChannelDetail)
def turn_on_alerts(request: SignedInRequest, profile_id: int, kind: ChannelKind, body: ChannelOptions) -> ChannelDetail:
    """`kind` is `feed`, `mail` or `webhook`. A feed has no options: send `{}`."""
    profile = own_profile(request.user, profile_id)
    form = filled_form(FORMS[kind], channel_of(profile, kind), body.given())
    return _describe(request, turn_on(profile, kind, **form.cleaned_data))


@router.delete("/profiles/{int:profile_id}/alerts/{kind}", response={204: None})
def turn_off_alerts(request: SignedInRequest, profile_id: int, kind: ChannelKind) -> None:
    turn_off(own_profile(request.user, profile_id), kind)


def _describe(request: HttpRequest, channel: Channel) -> ChannelDetail:
    if channel.kind == Kind.FEED:
        return ChannelDetail(kind=Kind.FEED, url=feed_url(channel, request))
    if channel.kind == Kind.WEBHOOK:
        return ChannelDetail(kind=Kind.WEBHOOK, url=channel.url, secret=channel.secret, stopped_at=channel.stopped_at)
    return ChannelDetail(kind=Kind.MAIL, weekday=channel.weekday, hour=channel.hour, due_at=channel.due_at)
