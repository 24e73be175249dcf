import pytest

from scraper.models import ArticleJob, Story
from scraper.sources.editing import add_source
from tests.loopback import article_page, item, rss
from tests.scraper.texts import FERRY_REPORT, UNRELATED_REPORTS

NOTICE = (
    "Tervetuloa lukemaan lehteämme. Käytämme tietojasi mainonnan kohdentamiseen, ja voit muuttaa valintojasi milloin"
    " tahansa.\n\nJatka lukemista hyväksymällä ehdot, tai tilaa lehti ilman mainoksia kahdella eurolla viikossa."
)
WALL = article_page("Valitse lukutapasi", NOTICE, '<meta name="date" content="2020-01-01">')
PATHS = {title: f"/2025/03/{title.lower().replace(' ', '-')}" for title in UNRELATED_REPORTS}
SUMMARIES = {title: text.partition(". ")[2] for title, text in UNRELATED_REPORTS.items()}


def feed(site, titles=PATHS):
    return site.serve(
        "/feed", rss(*(item(title, site.url(PATHS[title]), description=SUMMARIES[title]) for title in titles))
    )


def stored():
    return dict(Story.objects.values_list("title", "text"))


def same_page(site, title, path):
    site.serve(path, WALL)


def own_headline(site, title, path):
    site.serve(path, article_page(title, NOTICE))


def reference_number(site, title, path):
    site.serve(path, article_page("Valitse lukutapasi", f"{NOTICE} Viite a{len(path)}f."))


def redirect(site, title, path):
    site.redirect(path, f"/wall?back={path}")
    site.serve(f"/wall?back={path}", article_page("Valitse lukutapasi", f"{NOTICE} Tunnus {title[::-1]}."))


@pytest.mark.parametrize("wall", [same_page, own_headline, reference_number, redirect])
def test_a_notice_in_any_language_leaves_every_story_its_summary(wall, site, scrape):
    for title, path in PATHS.items():
        wall(site, title, path)
    add_source(feed(site))
    scrape()

    assert stored() == SUMMARIES
    assert not Story.objects.filter(has_full_text=True)
    assert not Story.objects.filter(published__year=2020)
    assert ["notice" in job.error for job in ArticleJob.objects.all()] == [True] * len(PATHS)


def test_the_first_story_is_put_right_by_a_later_fetch_and_gets_its_article_once_the_wall_is_gone(site, scrape):
    first, second, *_ = PATHS
    for path in PATHS.values():
        site.serve(path, WALL)
    add_source(feed(site, [first]))
    scrape()
    feed(site, [second, first])
    scrape()
    assert stored() == {first: SUMMARIES[first], second: SUMMARIES[second]}

    site.serve(PATHS[first], article_page(first, UNRELATED_REPORTS[first]))
    scrape()

    assert stored()[first] == UNRELATED_REPORTS[first]


def test_a_front_pages_links_keep_their_own_headlines(site, scrape):
    for path in PATHS.values():
        site.serve(path, WALL.replace("</head>", '<link rel="canonical" href="/wall"></head>'))
    add_source(site.serve("/", "<html>" + "".join(f'<h2><a href="{PATHS[each]}">{each}</a></h2>' for each in PATHS)))
    scrape()

    assert stored() == dict.fromkeys(PATHS, "")


@pytest.mark.parametrize("head", ["", '<link rel="canonical" href="/wall">'])
def test_a_plain_sitemaps_links_give_no_story(head, site, scrape):
    links = [site.serve(f"/2025/03/{number}", WALL.replace("</head>", head)) for number in range(70000, 70006)]
    add_source(site.serve("/map.xml", f"<urlset>{''.join(f'<url><loc>{link}</loc></url>' for link in links)}</urlset>"))
    scrape()

    assert stored() == {}
    assert ArticleJob.objects.count() == len(links)


def test_wire_copy_keeps_its_text_under_any_headline_at_different_outlets(site, other_site, scrape):
    for server, title in [(site, "All aboard at last"), (other_site, "Relief for stranded villagers")]:
        add_source(server.serve("/feed", rss(item(title, server.serve("/1", article_page(title, FERRY_REPORT))))))
    scrape()

    assert list(stored().values()) == [FERRY_REPORT] * 2


def test_an_article_listed_again_under_new_headlines_and_links_keeps_its_text(site, scrape):
    titles = ["Island ferry returns to service", "All aboard at last", "Engineers finish new landing stage"]
    page = site.serve("/ferry", article_page(titles[1], FERRY_REPORT))
    add_source(site.serve("/feed", rss(*(item(each, site.redirect(f"/{len(each)}", page)) for each in titles))))
    scrape()

    assert set(stored().values()) == {FERRY_REPORT}


def test_an_article_keeps_its_text_however_often_its_headline_is_edited(site, scrape):
    link = site.serve("/2025/03/ferry", article_page("Ferry", FERRY_REPORT))
    add_source(site.url("/feed"))
    for title in PATHS:
        site.serve("/feed", rss(item(title, link, guid="1234")))
        scrape()

    assert stored() == {title: FERRY_REPORT}
