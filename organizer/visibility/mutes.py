"""What a user has chosen not to see."""

from collections.abc import Iterable

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Min, QuerySet

from clustering.database.prepared import Id, prepared
from clustering.engine.summaries.headlines import present
from clustering.models import Cluster, Membership
from clustering.search import Query, highlight, parse_query
from clustering.search.query import any_of
from organizer.models import Mute
from scraper.models import Story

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
    def of(cls, user: User | AnonymousUser) -> "Mutes":
        return cls(_mutes_of(user.pk) if user.is_authenticated else ())

    def hides_text(self, text: str, language: str) -> bool:
        return self._words is not None and any(matches for _, matches in highlight(self._words, text, language))

    def hides_story(self, outlet: str, headline: str, language: str) -> bool:
        return outlet in self.outlets or self.hides_text(headline, language)

    def reword(self, clusters: Iterable[Cluster]) -> None:
        """Head each cluster that a muted outlet heads with the first story from another. These copies are not saved."""
        headed = {cluster.pk: cluster for cluster in clusters if cluster.extract_outlet in self.outlets}
        if not headed:
            return
        others = Membership.objects.filter(cluster__in=headed, main=True).exclude(story__outlet__in=self.outlets)
        first_stories = dict(others.values_list("cluster").annotate(Min("story")).order_by())
        stories = Story.objects.in_bulk(first_stories.values())
        for cluster_id, story_id in first_stories.items():
            if story := stories.get(story_id):
                cluster = headed[cluster_id]
                headline, cluster.extract = present(story.title, story.text, story.outlet)
                cluster.headline = cluster.headline if cluster.renamed else headline
                cluster.extract_outlet, cluster.headline_story_id = story.outlet, story.pk

    def hidden_clusters(self, clusters: list[Cluster]) -> set[int]:
        """Those that show a muted word, and those that only muted outlets have reported."""
        hidden = {
            cluster.pk
            for cluster in clusters
            if self.hides_text(f"{cluster.headline}\n{cluster.extract}", cluster.language)
        }
        if self.outlets:
            suspects = {cluster.pk for cluster in clusters if self.outlets.issuperset(cluster.leading_outlets)}
            others = Membership.objects.filter(cluster__in=suspects).exclude(story__outlet__in=self.outlets)
            hidden |= suspects - set(others.values_list("cluster", flat=True))
        return hidden
