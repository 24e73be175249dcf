"""Pages that start from the last row of the one before, so that the millionth costs what the first does."""

from collections.abc import Sequence
from typing import Annotated, Any

from django.core import signing
from django.core.exceptions import ValidationError
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest
from pydantic import BaseModel, Field

from organizer.web.addresses import absolute_url

LARGEST_PAGE = 200


class Paging(BaseModel):
    limit: Annotated[int, Field(ge=1, le=LARGEST_PAGE, description=f"Items on a page, {LARGEST_PAGE} at most.")] = 50
    cursor: str = Field("", description="Comes with `next`.")


class Page[Item](BaseModel):
    items: list[Item]
    next: str | None = Field(description="The address of the following page, or null on the last.")


def take_rows[Row: Model](
    request: HttpRequest, rows: QuerySet[Row], paging: Paging, order: str = "-id"
) -> tuple[list[Row], str | None]:
    """One page, and the address of the next. `order` is a field as for order_by(); ids break its ties."""
    field, beyond = order.removeprefix("-"), "lt" if order.startswith("-") else "gt"
    rows = rows.order_by(order, order.replace(field, "id"))
    if paging.cursor:
        value, last_id = _read_cursor(paging.cursor, order)
        # The first condition alone lets the database start inside the index.
        rows = rows.filter(
            Q(**{f"{field}__{beyond}e": value}), Q(**{f"{field}__{beyond}": value}) | Q(**{f"id__{beyond}": last_id})
        )
    page = list(rows[: paging.limit + 1])
    if len(page) <= paging.limit:
        return page, None
    last = page[-2]
    return page[:-1], _next_url(request, [str(getattr(last, field)), last.pk], order)


def take_items[Item](request: HttpRequest, items: Sequence[Item], paging: Paging) -> tuple[Sequence[Item], str | None]:
    """The same for a bounded list that is ranked in memory."""
    start = _read_cursor(paging.cursor, "position") if paging.cursor else 0
    end = start + paging.limit
    return items[start:end], _next_url(request, end, "position") if end < len(items) else None


def _next_url(request: HttpRequest, place: object, order: str) -> str:
    query = request.GET.copy()
    query["cursor"] = signing.Signer(salt=f"cursor {order}").sign_object(place)
    return absolute_url(f"{request.path}?{query.urlencode()}", request)


def _read_cursor(cursor: str, order: str) -> Any:
    try:
        return signing.Signer(salt=f"cursor {order}").unsign_object(cursor)
    except signing.BadSignature:
        raise ValidationError({"cursor": "This is not from a `next` address of this list."}) from None
