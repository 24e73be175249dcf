"""The words and outlets that a user has chosen not to see."""

from collections.abc import Iterable

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet
from django.http import HttpRequest

from clustering.database.prepared import Id, prepared
from clustering.search import Query, highlight, parse_query
from clustering.search.query import any_of
from organizer.models import Mute

QUOTES = str.maketrans(dict.fromkeys('"“”„«»', " "))


def as_phrase(text: str) -> Query:
    """Raises QueryError when the text has no word in it."""
    return parse_query(f'"{text.translate(QUOTES)}"')


@prepared
def _mutes_of(user_id: Id) -> QuerySet[Mute]:
    return Mute.objects.filter(user=user_id)


class Mutes:
    def __init__(self, mutes: Iterable[Mute] = ()) -> None:
        mutes = list(mutes)
        self.outlets = {mute.text for mute in mutes if mute.kind == Mute.Kind.OUTLET}
        phrases = [as_phrase(mute.text).root for mute in mutes if mute.kind == Mute.Kind.WORD]
        self._words = Query("", any_of(phrases)) if phrases else None

    @classmethod
    def of(cls, user: User | AnonymousUser) -> Mutes:
        return cls(_mutes_of(user.pk) if user.is_authenticated else ())

    def __bool__(self) -> bool:
        return bool(self.outlets) or self.has_words

    @property
    def has_words(self) -> bool:
        return self._words is not None

    def without_muted(self, terms: Iterable[str], language: str) -> list[str]:
        return [term for term in terms if not self.hides_text(term, language)]

    def hides_text(self, text: str, language: str) -> bool:
        return self._words is not None and any(matches for _, matches in highlight(self._words, text, language))

    def hides_story(self, outlet: str, headline: str, language: str) -> bool:
        return outlet in self.outlets or self.hides_text(headline, language)


def own_mutes(request: HttpRequest) -> Mutes:
    """The user's mutes, read once a request. They decide where a list's pages end, even while they are off."""
    if "mutes" not in vars(request):
        vars(request)["mutes"] = Mutes.of(request.user)
    mutes: Mutes = vars(request)["mutes"]
    return mutes


def shows_muted(request: HttpRequest) -> bool:
    return request.GET.get("muted") == "show"


def mutes_for(request: HttpRequest) -> Mutes:
    """The mutes that apply to this page. `?muted=show` turns them off."""
    return Mutes() if shows_muted(request) else own_mutes(request)
