"""Recognise a front page, section page or other list of stories by its layout."""

from scraper.parsing.article_urls import cannot_be_article, looks_like_article
from scraper.parsing.articles.body import Body
from scraper.parsing.articles.boilerplate import Part
from scraper.parsing.articles.metadata import PageMetadata
from scraper.parsing.articles.text_blocks import LONGEST_TEASER, MIN_TEASERS, SHORTEST_HEADLINE, Layout, Paragraph

MANY_LINKS = 30
LONGEST_INTRODUCTION = 1000


def is_listing(layout: Layout, body: Body, metadata: PageMetadata, url: str, headline: str) -> bool:
    headline_links = [each for each in layout.paragraphs if each.opens_with_headline]
    if len(headline_links) < MIN_TEASERS:
        return False
    at_list_address = cannot_be_article(url) or metadata.declares_listing
    # Some sites give every page their home page as its canonical address, so it counts only if the text is short.
    if body.length <= LONGEST_TEASER and (canonical_url := metadata.canonical_url(url)):
        at_list_address = at_list_address or cannot_be_article(canonical_url)
    is_at_article_address = looks_like_article(url) and not at_list_address
    # A front page also links to sections by their names, so the expected title alone is not enough.
    if is_at_article_address and metadata.has_title(headline) and _has_introduction(layout, body):
        return False
    if _has_own_headline(body, metadata):
        # Many sites call every page an article, so that claim counts only together with a headline.
        if metadata.declares_article or (metadata.tags.get("og:type") == "article" and not at_list_address):
            return False
        if _is_run_of_teasers(layout, body) or (at_list_address and len(headline_links) >= MANY_LINKS):
            return True
        return not _has_introduction(layout, body) and _is_run_of_posts(layout, body)
    if _is_run_of_teasers(layout, body) or _is_one_of_many_teasers(layout, body):
        return True
    if metadata.declares_article and body.length > LONGEST_TEASER:
        return False
    if at_list_address or _is_run_of_posts(layout, body):
        return True
    if is_at_article_address and _stands_apart(layout, body):
        return False
    linked_length = sum(link.length for link in headline_links if not _in_boilerplate(link, body))
    return body.length < min(linked_length, LONGEST_INTRODUCTION)


def is_bare_list(layout: Layout, metadata: PageMetadata) -> bool:
    """For a page with no text: whether it lists stories, rather than being a video or gallery among links."""
    return not metadata.declares_article and sum(each.opens_with_headline for each in layout.paragraphs) >= MIN_TEASERS


def _has_own_headline(body: Body, metadata: PageMetadata) -> bool:
    """A list is headed by the name of a section or site, which is shorter than a headline."""
    headline = body.headline
    if headline is None or headline.region.start >= body.container.end:
        return False
    if metadata.declares_article:
        return True
    return headline.length >= SHORTEST_HEADLINE and (not metadata.window_title or headline.text == metadata.title)


def _stands_apart(layout: Layout, body: Body) -> bool:
    """Whether the text is several paragraphs with no linked headline among them, unlike a section's blurb."""
    has_links = any(each.opens_with_headline for each in layout.within(body.container))
    return not has_links and sum(each.is_prose for each in body.paragraphs) > 1


def _has_introduction(layout: Layout, body: Body) -> bool:
    """A round-up says something of its own before its first link."""
    lines = (each for each in layout.within(body.container) if each is not body.headline)
    first = next((each for each in lines if each.opens_with_headline or each.is_prose), None)
    return first is not None and not first.opens_with_headline


def _is_run_of_posts(layout: Layout, body: Body) -> bool:
    """Whether the text is several whole posts, each under a linked heading, as on a blog's front page."""
    links = (each for each in layout.within(body.container) if each.link_share > 0.6)
    headings = [link for link in links if link.is_heading or link.region.tag == "dt"]
    return sum(heading.length >= SHORTEST_HEADLINE for heading in headings) >= MIN_TEASERS


def _is_run_of_teasers(layout: Layout, body: Body) -> bool:
    """Whether the text alternates with linked headlines, a little at a time."""
    kept = set(body.paragraphs)
    lengths = [0]
    for paragraph in layout.within(body.container):
        if paragraph.opens_with_headline and lengths[-1]:
            lengths.append(0)
        if paragraph in kept and paragraph.is_prose:
            lengths[-1] += paragraph.length
    teasers = [length for length in lengths if 0 < length <= LONGEST_TEASER]
    return len(teasers) >= MIN_TEASERS and sum(teasers) >= 0.8 * body.length


def _is_one_of_many_teasers(layout: Layout, body: Body) -> bool:
    """Whether the text stands in one of several like boxes that each open with a link."""
    return any(region in layout.linked_boxes(region.parent) for region in body.container.lineage() if region.parent)


def _in_boilerplate(link: Paragraph, body: Body) -> bool:
    return any(region.part is not Part.PLAIN and not region.holds(body.container) for region in link.region.lineage())
