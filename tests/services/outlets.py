"""Made-up outlets on loopback, and the check that all that they published came through."""

import time
from collections import Counter

from tests.clustering.news import story
from tests.installation import wait_for
from tests.loopback import Site, article_page, item, rss

EVENTS_EACH, STORIES_EACH = 8, 6
# A killed worker's leases take a minute to lapse.
SECONDS_TO_SETTLE = 240


class Newsstand:
    def __init__(self, deployment):
        self.deployment = deployment
        self.texts = {}
        self.sites = []

    def publish(self, extra_title=None):
        """Add an outlet whose articles are slow to load, and return once some are being fetched."""
        site = self.deployment.cleanup.enter_context(Site())
        events = [f"event {len(self.sites)} {number}" for number in range(EVENTS_EACH)]
        records = [story(event, number) for number in range(STORIES_EACH) for event in events]
        articles = {f"{record.title} {number}": record.text for number, record in enumerate(records)}
        if extra_title:
            articles[extra_title] = story("extra").text
        items = []
        for number, (title, text) in enumerate(articles.items()):
            site.routes[f"/news/{number}"] = _slowly(article_page(title, text), seconds=0.2 + number % 8 / 10)
            items.append(item(title, site.url(f"/news/{number}"), description=text[:80]))
        self.sites.append(site)
        self.texts |= articles
        added = self.deployment.run("add_source", site.serve("/feed", rss(*items)))
        assert added.returncode == 0, added.stderr
        wait_for(lambda: sum(path.startswith("/news/") for path in site.paths) > 2, 120)

    def check_all_came_through(self, set_aside=()):
        """Each story is stored once, with its whole text, and is in one main cluster and in the search index."""
        deployment = self.deployment
        wait_for(self._is_settled, SECONDS_TO_SETTLE)
        stored = deployment.query("SELECT title, text FROM scraper_story")
        assert Counter(title for title, _ in stored) == Counter(self.texts.keys())
        assert [title for title, text in stored if self.texts[title] not in text] == []
        clustered = Counter(self.texts.keys() - set(set_aside))
        for table in ("clustering_membership AS t WHERE main AND", "search_entry AS t WHERE"):
            titles = deployment.query(f"SELECT s.title FROM scraper_story AS s, {table} t.story_id = s.id")
            assert Counter(title for (title,) in titles) == clustered
        miscounted = """clustering_cluster AS c WHERE merged_into_id IS NULL
                        AND story_count <> (SELECT count(*) FROM clustering_membership WHERE cluster_id = c.id)"""
        assert deployment.count(miscounted) == 0
        wait_for(deployment.is_healthy)

    def _is_settled(self):
        time.sleep(0.4)
        return (
            self.deployment.count("scraper_story") >= len(self.texts)
            and not self.deployment.count("scraper_articlejob WHERE due_at IS NOT NULL")
            and not self.deployment.count("scraper_arrival WHERE error = ''")
        )


def _slowly(page, seconds):
    def answer(handler):
        time.sleep(seconds)
        handler.reply(page, headers={"Content-Type": "text/html; charset=utf-8"})

    return answer
