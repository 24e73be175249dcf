import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scraper.parsing.articles.reader import ListingPageError, NotAnArticleError, read_article
from scraper.parsing.items import ReadError

URL = "https://news.example.com/2025/03/ferry"
HEADLINE = "Ferry timetable changes in spring"
STORY = [
    "The island ferry will sail every hour from April, the harbour board said on Tuesday after a long meeting.",
    "Fares stay the same, and the last boat will leave at midnight so that people can get home from the theatre.",
    "Bakers and builders on the island had asked for the change for years, and most welcomed it at once.",
]
BANNER = (
    "<p>We use cookies and similar technologies to personalise content and to measure how the site is used.</p>"
    "<p>By clicking Accept all, you agree that we and our partners may store cookies on your device.</p>"
)
OTHER_HEADLINES = [f"Council debates the future of bridge number {number}" for number in range(8)]
LINKS = "".join(f'<li><a href="/2025/03/{n}">{headline}</a></li>' for n, headline in enumerate(OTHER_HEADLINES))


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def page(content, title=HEADLINE, head=""):
    return (
        f'<html lang="en-GB"><head><title>{title} | Courier</title>{head}</head><body>'
        f'<nav><a href="/">Home</a><a href="/sport">Sport</a></nav>{content}<footer>Printed on the island.</footer>'
    ).encode()


def story_page(texts=STORY, after="", title=HEADLINE, head=""):
    return page(f"<article><h1>{title}</h1>{paragraphs(texts)}</article>{after}", title, head)


def json_ld(**fields):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", **fields})}</script>'


def teasers(template):
    return "".join(
        template.format(link=f'<a href="/{n}">{OTHER_HEADLINES[n]}</a>', text=STORY[n % 3]) for n in range(8)
    )


def test_the_body_leaves_out_what_surrounds_and_interrupts_it():
    content = (
        f'<div class="with-sidebar sidebar-right"><h1>{HEADLINE}</h1><div><p class="byline">By Ada Finch</p>'
        f"<p>{STORY[0]}</p><figure><img><figcaption>The ferry at dawn.</figcaption></figure><p>Advertisement</p>"
        f'<p>{STORY[1]}</p><p>Read more: <a href="/x">Harbour dues rise</a></p><ul>{LINKS}</ul><p>{STORY[2]}</p>'
        f'<p>Follow us on Twitter.</p></div><div id="comments">{paragraphs(STORY[:1] * 20)}</div></div>'
        f'<div class="cookie-notice">{BANNER * 5}</div>'
    )
    article = read_article(page(content), URL)
    assert article.text == "\n\n".join(STORY)
    assert (article.title, article.author, article.language) == (HEADLINE, "Ada Finch", "en-GB")


def test_a_body_split_over_several_boxes_is_joined():
    content = "".join(f"<div><div>{paragraphs([text] * 2)}</div></div><div class='ad'>Buy</div>" for text in STORY)
    assert len(read_article(page(f"<h1>{HEADLINE}</h1><div>{content}</div>"), URL).text.split("\n\n")) == 6


def test_the_next_story_on_the_page_is_left_out():
    body = story_page(STORY[:1], after=f"<article><h2>Next</h2>{paragraphs(STORY[1:] * 3)}</article>")
    assert read_article(body, URL).text == STORY[0]


def test_a_marked_up_word_stays_in_its_sentence():
    body = story_page(['The ferry resumes on <span class="date">4 March</span>, the board said.'])
    assert read_article(body, URL).text == "The ferry resumes on 4 March, the board said."


def test_stated_metadata_is_read():
    head = json_ld(author=[{"name": "Ada Finch"}, "Bo Reed"], datePublished="2025-03-04T10:00:00+01:00")
    article = read_article(story_page(head=head + '<link rel="canonical" href="/ferry?utm_source=x">'), URL)
    assert article.author == "Ada Finch, Bo Reed"
    assert article.published == datetime(2025, 3, 4, 9, tzinfo=UTC)
    assert article.canonical_url == "https://news.example.com/ferry"


def test_a_visible_date_takes_the_sources_zone():
    body = story_page(["<time>4 March 2025 18:00</time>", *STORY])
    assert read_article(body, URL, zone=ZoneInfo("Asia/Tokyo")).published == datetime(2025, 3, 4, 9, tzinfo=UTC)


def test_the_charset_header_is_honoured():
    text = "Паром будет ходить каждый час с апреля."
    body = story_page([text]).decode().encode("koi8-r")
    assert read_article(body, URL, content_type="text/html; charset=koi8-r").text == text


def test_a_page_drawn_by_scripts_gives_the_text_that_it_states():
    assert read_article(page('<div id="app"></div>', head=json_ld(articleBody=STORY[0])), URL).text == STORY[0]


def test_selectors_override_the_guess():
    body = story_page(after='<aside class="real"><p>Kept <b class="x">not </b>whole.</p></aside>')
    assert read_article(body, URL, body_selector=".real, .real p", drop_selector=".x").text == "Kept whole."
    with pytest.raises(NotAnArticleError, match="finds no text"):
        read_article(body, URL, body_selector=".absent")
    with pytest.raises(ReadError, match="CSS selector"):
        read_article(body, URL, drop_selector="p[")


@pytest.mark.parametrize(
    ("title", "text"),
    [
        (HEADLINE, "The ferry will sail hourly from April."),
        (HEADLINE, "No sailings to the island today"),
        ("Baker wins prize for cookies", '"We use cookies from an old recipe," the baker said of her prize.'),
        ("Regulator fines site over cookies", "The site stored cookies without consent, the regulator found."),
        ("Access denied to island footpath", "Walkers found the gate locked on Monday, and the owner was not found."),
        ("Fire at the harbour", "A shed is on fire. This is a developing story. Please check back later for updates."),
        ("404 homes lose power", "A storm cut the line to the north of the island on Monday."),
        ("Courier raises its prices", "Subscribers will pay more from May, and a subscription will cost ten pounds."),
        ("Bridge closes for maintenance", "The bridge is under maintenance until Friday, the council said."),
        ("フェリーの時刻表が春に変わる", "島のフェリーは四月から毎時運航すると港湾局が発表した。"),
    ],
)
def test_a_real_short_article_is_kept(title, text):
    after = f'<div><h2>More</h2><ul>{LINKS}</ul></div><div id="consent">{BANNER}</div><p><a href="/s">Subscribe</a></p>'
    assert read_article(story_page([text], after, title), URL).text == text


def test_a_video_players_notice_does_not_make_an_error_page():
    assert read_article(story_page(["Please enable Javascript to watch this video", STORY[0]]), URL).text == STORY[0]


def test_a_whole_article_with_a_subscription_offer_is_kept():
    body = story_page(STORY * 6, "<div class='promo'>Subscribe to continue reading.</div>")
    assert read_article(body, URL).text == "\n\n".join(STORY * 6)


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (page(f"<div>{BANNER * 9}</div>", "Courier"), "consent wall"),
        (page(f'<div class="consent">{BANNER}</div>'), "consent wall"),
        (story_page(["Wir und unsere Partner verwenden Cookies, um Inhalte zu personalisieren."]), "consent wall"),
        (story_page(title="Before you continue"), "consent wall"),
        (story_page([STORY[0], "Subscribe now to continue reading."]), "paywall stub"),
        (story_page(STORY[:1], "<div class='subscribe'>This article is for subscribers only.</div>"), "paywall stub"),
        (story_page([STORY[0], "La suite est réservée aux abonnés."]), "paywall stub"),
        (story_page([STORY[0] + "…", "Already a subscriber? Sign in."]), "paywall stub"),
        (story_page(STORY[:1], head=json_ld(isAccessibleForFree=False)), "paywall stub"),
        (story_page(["Try the search box, or go back to the front page."], title="404 - Page not found"), "error page"),
        (story_page(["Sorry, the page you are looking for has moved or gone."], title="Oops"), "error page"),
        (story_page(["Enable JavaScript and cookies to continue."], title="Just a moment..."), "error page"),
        (story_page(["We are oiling the presses. Please try again in an hour."], title="Sorry"), "error page"),
        (page('<div id="app">Loading</div>'), "no article text"),
        (b"", "no article text"),
        (b"%PDF-1.7 A sentence that might pass for some text.", "a file"),
    ],
    ids=range(16),
)
def test_a_notice_is_never_an_article(body, kind):
    with pytest.raises(NotAnArticleError, match=kind):
        read_article(body, URL)


@pytest.mark.parametrize("heading", ["Sport", "The latest news from the island"])
@pytest.mark.parametrize(
    "content",
    [
        teasers("<article><h2>{link}</h2><p>{text}</p></article>"),
        teasers("<h3>{link}</h3><p>{text}</p>"),
        f"<ul>{teasers('<li>{link} {text}</li>')}</ul>",
        f"<ul>{LINKS}</ul>",
        teasers("<div><h2>{link}</h2>" + "<p>{text}</p>" * 9 + "</div>"),
    ],
    ids=["cards", "flat", "one-line", "bare", "whole-posts"],
)
def test_a_list_of_stories_is_never_an_article(heading, content):
    with pytest.raises(ListingPageError):
        read_article(page(f"<main><h1>{heading}</h1>{content}</main>", heading), "https://news.example.com/latest")


@pytest.mark.parametrize(("body", "limit"), [(b"<div>" * 3000, "nested"), (b"<br>" * 500_001, "tags")], ids=range(2))
def test_a_page_past_the_limits_is_refused(body, limit):
    with pytest.raises(ReadError, match=limit):
        read_article(body, URL)


JSON_VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "@id"]), inner),
    max_leaves=5,
)


@given(st.dictionaries(st.sampled_from(["author", "headline", "datePublished", "@graph", "inLanguage"]), JSON_VALUES))
def test_odd_metadata_does_not_spoil_the_body(fields):
    assert read_article(story_page(head=json_ld(**fields)), URL).text == "\n\n".join(STORY)


@pytest.mark.parametrize(
    ("title", "texts"),
    [
        (HEADLINE, [STORY[0], "You need to be logged in to view this content."]),
        (HEADLINE, [STORY[0], "Want to read more? Subscribe today."]),
        (HEADLINE, [STORY[0], "Subscribe for £1 a week. Get unlimited access to every story."]),
        (HEADLINE, [STORY[0], "Logga in för att läsa vidare."]),
        ("Oops!", ["That page can’t be found. It looks like nothing was found at this location."]),
        ("Courier", ["Our site is temporarily unavailable while we make some improvements."]),
        ("Hoppsan", ["Sidan du söker verkar inte finnas längre, tyvärr."]),
    ],
)
def test_a_page_served_in_place_of_the_expected_article_is_refused(title, texts):
    with pytest.raises(NotAnArticleError):
        read_article(story_page(texts, title=title), URL, headline=HEADLINE)


@pytest.mark.parametrize(
    ("title", "texts", "after"),
    [
        (HEADLINE, STORY, "<p>Log in to continue the discussion.</p><p>You must be a subscriber to comment.</p>"),
        ("Paper builds paywall", ["Readers will have to subscribe to read the full paper from May."], ""),
        ("Tax site fails", ["Users were told to enable cookies when the tax site failed.", STORY[0]], ""),
        ("Best cookies in town", ["We use brown butter in our cookies, says the winning baker."], ""),
        ("Storm on its way", ["We are tracking a storm off the coast, and you can expect rain by noon."], ""),
        ("Maintenance", STORY, ""),
    ],
)
def test_an_article_that_only_sounds_like_a_notice_is_kept(title, texts, after):
    assert read_article(story_page(texts, after, title), URL, headline=title).text.startswith("\n\n".join(texts))


@pytest.mark.parametrize("names", ["", "tone-comment", "post comments-open"])
def test_a_short_article_beside_links_is_kept_though_its_heading_is_not_the_title(names):
    content = f"<div><h2>Hourly boats</h2><div class='{names}'>{paragraphs(STORY)}</div></div><ul>{LINKS}</ul>"
    assert read_article(page(content), URL).text.endswith("\n\n".join(STORY))


def test_the_expected_round_up_is_not_taken_for_a_listing():
    body = story_page([STORY[0], teasers("{link}</p><p>{text}</p><p>")])
    assert read_article(body, URL, headline=HEADLINE).text.startswith(STORY[0])


@pytest.mark.parametrize("wrapping", ['<?xml version="1.0"?><rss><channel>{}</channel></rss>', '[{{"text": "{}"}}]'])
def test_a_feed_or_data_file_is_never_an_article(wrapping):
    with pytest.raises(NotAnArticleError, match="a file"):
        read_article(wrapping.format(STORY[0]).encode(), URL)


@pytest.mark.parametrize(
    "boilerplate",
    [
        '<aside role="note">The Courier is owned by its readers. It takes no money from the ferry company.</aside>',
        f'<div class="author-bio"><p>{"Ada Finch has written about money for many years. " * 6}</p></div>',
    ],
)
def test_a_page_without_text_does_not_take_its_boilerplate_for_the_article(boilerplate):
    with pytest.raises(NotAnArticleError):
        read_article(story_page([], after=boilerplate, head='<meta property="og:type" content="article">'), URL)


def test_an_article_in_a_box_named_as_boilerplate_is_still_read():
    content = f'<h1>{HEADLINE}</h1><div class="social-text">{paragraphs(STORY)}</div>'
    assert read_article(page(content), URL).text == "\n\n".join(STORY)


LONG_STORY = [*STORY[1:], *(f"{text[:-1]}, as the board confirmed in letter {n}." for n in "ABC" for text in STORY[1:])]


@pytest.mark.parametrize(
    "opening",
    [
        "<h1>{title}</h1><div><div><p>{lead}</p></div></div>",
        '<header><h1>{title}</h1><p class="lead">{lead}</p></header>',
        '<h1>{title}</h1><div class="article-intro">{lead}</div><div class="share"><p>Tell your friends!</p></div>',
    ],
)
def test_a_lead_in_a_box_of_its_own_is_kept(opening):
    rest = f"<figure><p>The ferry waits at the quay before dawn.</p></figure><div><div>{paragraphs(LONG_STORY)}</div>"
    content = f"<main>{opening.format(title=HEADLINE, lead=STORY[0])}{rest}<ul>{LINKS}</ul></div></main>"
    assert read_article(page(content), URL).text.split("\n\n") == [STORY[0], *LONG_STORY]


@pytest.mark.parametrize(
    "content",
    [
        f'<div class="wide">{paragraphs(STORY)}</div><div class="narrow">{paragraphs(STORY)}</div>',
        f"<div>{paragraphs(STORY[:1])}</div><div>{paragraphs(STORY)}</div>",
        "".join(f'<p class="wide">{text}</p><p class="narrow">{text}</p>' for text in STORY),
        paragraphs(STORY * 2),
    ],
    ids=["two boxes", "teaser", "each paragraph", "pasted"],
)
def test_a_text_that_the_page_holds_twice_is_read_once(content):
    assert read_article(story_page([], content).replace(b"</article>", b""), URL).text == "\n\n".join(STORY)


def test_a_question_put_to_several_people_is_kept_each_time():
    question = "What would you change about the island if you could choose one thing?"
    answers = "".join(f"<div>{paragraphs([question, text])}</div>" for text in LONG_STORY[:3])
    content = f"<article><h1>{HEADLINE}</h1>{paragraphs([STORY[0], LONG_STORY[-1]])}{answers}</article>"
    assert read_article(page(content), URL).text.count(question) == 3


@pytest.mark.parametrize(
    "row",
    [
        "<tr><td>{}</td><td>{}</td></tr>",
        '<tr><td><a href="/team">{}</a></td><td>{}</td></tr>',
        "<tr><td><p>{}</p></td><td><div>{}</div></td></tr>",
        '<tr class="meta"><th><span class="author">{}</span></th><td><span class="rating">{}</span></td></tr>',
    ],
)
def test_each_row_of_a_table_is_a_line(row):
    results = [("Marlow Bay Wanderers", "12"), ("Lighthouse Point Athletic", "9"), ("Old Dairy Rovers", "9")]
    table = f"<table>{''.join(row.format(*result) for result in results)}</table>"
    text = read_article(page(f"<article><h1>{HEADLINE}</h1>{paragraphs(STORY[:1])}{table}</article>"), URL).text
    assert text.split("\n\n") == [STORY[0], *map(" ".join, results)]


def test_the_stated_text_is_taken_when_the_page_shows_only_its_start():
    head = json_ld(articleBody=" ".join(STORY))
    assert read_article(story_page(STORY[:1], head=head), URL).text == " ".join(STORY)
    assert read_article(story_page(head=head), URL).text == "\n\n".join(STORY)


@pytest.mark.parametrize(
    "other",
    [
        '<div id="comments"><time datetime="2025-03-09T12:00Z">8 hours ago</time></div>',
        '<li class="comment"><span class="date">9 March 2025</span></li>',
        '<div itemtype="https://schema.org/Comment"><meta itemprop="datePublished" content="2025-03-09"></div>',
        '<div class="related-posts"><time>9 March 2025</time></div>',
        json_ld(**{"@type": "Comment", "datePublished": "2025-03-09"}),
    ],
)
@pytest.mark.parametrize(
    "byline",
    [
        "",
        '<p class="byline">By Ada Finch | Tuesday March 4, 2025 1:00 am PST</p>',
        '<div class="post-meta">Von Ada Finch, 4. März 2025, 09:00 Uhr</div>',
        '<span class="date">4 March 2025 at 9:00 by Ada Finch</span>',
    ],
)
def test_the_date_of_a_comment_or_another_story_is_not_the_articles(byline, other):
    body = page(f"<article><h1>{HEADLINE}</h1>{byline}{paragraphs(STORY)}{other}</article>")
    assert read_article(body, URL).published == (datetime(2025, 3, 4, 9, tzinfo=UTC) if byline else None)


def test_a_default_language_tag_does_not_turn_a_date_round():
    text = "La junta del puerto votó el lunes a favor de reconstruir el muelle norte, que sigue cerrado."
    article = read_article(story_page(["<time>04/03/2025</time>", text]).replace(b"en-GB", b"en-US"), URL)
    assert (article.language, article.published) == ("es", datetime(2025, 3, 4, tzinfo=UTC))
