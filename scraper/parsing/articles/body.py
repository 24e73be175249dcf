"""Find the paragraphs of a page that make up its article."""

import re
from dataclasses import dataclass
from itertools import takewhile

from scraper.parsing.articles.boilerplate import Part
from scraper.parsing.articles.notices import LONGEST_STRAY_MESSAGE, is_unrelated
from scraper.parsing.articles.text_blocks import LONGEST_TEASER, SHORTEST_HEADLINE, Layout, Paragraph, Region

# Text counts for less with each level between it and a container, so the tightest one wins.
NESTING_DISCOUNT = 0.8
# A list of links inside an article must not cancel the text around it.
WORST_CHILD_SCORE = -100
# Distances are in paragraphs after the headline. The first few cost nothing, as bylines and captions fill them.
FREE_DISTANCE = 15
HALVING_DISTANCE = 30
LONGEST_BIO_OR_DISCLAIMER = 800
ENDS_SENTENCE = re.compile(r"[.!?।؟。！？][\"'”’»」)]*$")
PULL_QUOTE = re.compile(r'["“„«][^"“”«»]+["”“»]')
LEAD_NAME = re.compile(r"(?<![a-z])(?:lead|lede|intro|introduction|ingress|vorspann|chapo|entradilla)(?![a-z])", re.I)
# A summary under the headline is the editor's, and says again what the article does.
SUMMARY_NAME = re.compile(r"sub|summary|descr|excerpt|standfirst|de?ck|dek|head|title", re.IGNORECASE)
TEXT_TAGS = frozenset({"p", "blockquote", "ul", "ol", "li", "table", "tr", "pre", "dl", "dd"})
LABEL = re.compile(
    r"\W*(?:advert(?:isement|ising)?|anzeige|publicidade?|publicité|loading|share this\w*|comments|tags|don.t miss"
    r"|you may also like|image \d+ of \d+|(?:story|article) continues below[ a-z]*)\W*$"
    r"|(?:please enable javascript to|your browser does not support) .{0,40}(?:video|audio|comments).{0,25}$"
    r"|\W*(?:read (?:more|also|next)|also read|see also|related(?: \w+)?|more|watch|photo|image|filed under|tags"
    r"|lesen sie auch|lire aussi|leia (?:também|mais)|lee también)\s*[:|]",
    re.IGNORECASE,
)
# A link that shows its own address was typed by the author; menus and teasers have words.
WRITTEN_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
SIGN_OFF = re.compile(
    r"(?:^\W*|[.?!] )(?:follow\b.{0,60}(?:twitter|facebook|instagram|@|https?:)"
    r"|(?:subscribe|sign up)\b.{0,60}newsletter|click here|(?:write to|reach|contact|email)\b.{0,60}@)"
    r"|^\W*(?:additional )?reporting by|contributed to this (?:report|story|article)"
    r"|^(?:©|copyright\b)|all rights reserved",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Body:
    paragraphs: list[Paragraph]
    container: Region
    headline: Paragraph | None

    @property
    def length(self) -> int:
        return sum(paragraph.length for paragraph in self.paragraphs)

    @property
    def is_substantial(self) -> bool:
        """One sentence is enough. Text without a sentence must be longer, unless it is right under the headline."""
        under_headline = self.headline is not None and self.headline.region.end == self.paragraphs[0].region.start
        return any(each.is_prose for each in self.paragraphs) or self.length >= (25 if under_headline else 100)


def find_body(layout: Layout, title: str) -> Body | None:
    """The likeliest article of the page, or None if its only text is comments, notices or links."""
    headline = _headline(layout, title)
    around_headline = set(headline.region.lineage()) if headline else set()
    _mark_other_articles(layout, around_headline)
    scores, trust = _scores(layout), _trust(layout, around_headline)
    start = layout.paragraphs.index(headline) if headline else None

    def rank(region: Region) -> float:
        return scores[region] * trust[region] * (1 if start is None else _nearness(region, start))

    container = max(layout.regions, key=rank, default=None)
    if container is None or scores[container] <= 0 or trust[container] <= Part.UNRELATED.weight:
        return None
    kept = _paragraphs_within(container)
    if headline and headline.length >= SHORTEST_HEADLINE:
        kept = _without_teasers(layout, container, kept)
    if headline:
        kept.update(_lead(layout, headline, container))
    paragraphs = _once([paragraph for paragraph in layout.paragraphs if paragraph in kept])
    if len(paragraphs) > 1:
        paragraphs = [paragraph for paragraph in paragraphs if paragraph.text != title]
    fewest = (len(paragraphs) + 1) // 2
    while len(paragraphs) > fewest and _is_trailer(paragraphs[-1]):
        paragraphs.pop()
    if not paragraphs or (trust[container] < 1 and not _is_misfiled_article(paragraphs, title)):
        return None
    return Body(paragraphs, container, headline)


def _lead(layout: Layout, headline: Paragraph, container: Region) -> list[Paragraph]:
    """The opening paragraphs, where they stand in a box of their own between the headline and the rest."""
    between = layout.paragraphs[headline.region.end : container.start]
    if len(between) > FREE_DISTANCE:
        return []
    first = next((each for each in layout.within(container) if each.is_prose), None)
    return [
        each for each in between if each.is_prose and _is_content(each) and first and _is_lead(each, first, headline)
    ]


def _is_lead(paragraph: Paragraph, first: Paragraph, headline: Paragraph) -> bool:
    """A lead is a whole sentence that is marked up like the article's other paragraphs, or named as a lead."""
    if paragraph.is_heading or not ENDS_SENTENCE.search(paragraph.text) or PULL_QUOTE.fullmatch(paragraph.text):
        return False
    boxes = list(takewhile(lambda region: not region.holds(headline.region), paragraph.region.lineage()))
    if any(box.part is not Part.PLAIN or box.tag in ("figure", "blockquote") for box in boxes):
        return False
    if any(box.element.get("itemprop") == "description" for box in boxes):
        return False
    names = " ".join(box.element.get("class") or "" for box in boxes[:2])
    is_alike = paragraph.region.kind == first.region.kind and not SUMMARY_NAME.search(names)
    return is_alike or LEAD_NAME.search(names) is not None


def _once(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Drops the second copy of a text that the page holds twice, as for wide and for narrow screens.

    Recipes and interviews rightly repeat lines, so a copy is known by its repeating the article's opening.
    """
    texts = [paragraph.text for paragraph in paragraphs]
    half = len(texts) // 2
    if len(set(texts)) == half > 1 and texts[:half] == texts[half:]:
        return paragraphs[:half]
    firsts = {paragraph.text: paragraph for paragraph in reversed(paragraphs)}
    copies = [each for each in paragraphs if _place(each) != _place(firsts[each.text])]
    opening = [each.text for each in paragraphs if each.is_prose][:2]
    start = next((each.region.parent.start for each in copies if each.text in opening and each.region.parent), None)
    if start is None:
        return paragraphs
    dropped = {each for each in copies if each.region.start >= start}
    return [paragraph for paragraph in paragraphs if paragraph not in dropped]


def _place(paragraph: Paragraph) -> tuple[Region | None, str | None]:
    region = paragraph.region
    return region.parent if region.tag == "p" else region, region.element.get("class")


def _is_misfiled_article(paragraphs: list[Paragraph], title: str) -> bool:
    """Whether text in a box that is marked as a sidebar is really the article.

    Some sites mark their articles so. But a real sidebar also scores best on a page that has no other text.
    """
    text = " ".join(paragraph.text for paragraph in paragraphs)
    return len(text) > LONGEST_BIO_OR_DISCLAIMER or (
        len(text) > LONGEST_STRAY_MESSAGE and not is_unrelated(title, text)
    )


def _headline(layout: Layout, title: str) -> Paragraph | None:
    candidates = [paragraph for paragraph in layout.paragraphs if paragraph.text == title]
    candidates = candidates or [each for each in layout.paragraphs if each.region.tag == "h1" and not each.is_link]
    return max(candidates, key=lambda each: (each.region.tag == "h1", each.is_heading, not each.is_link), default=None)


def _mark_other_articles(layout: Layout, around_headline: set[Region]) -> None:
    """Where the headline stands in an <article> with text, other <article> elements are teasers or the next story."""
    own = {region for region in around_headline if region.tag == "article"}
    if any(paragraph.is_prose for region in own for paragraph in layout.within(region) if not paragraph.is_heading):
        for region in layout.regions:
            if region.tag == "article" and region.part is Part.PLAIN and own.isdisjoint(region.lineage()):
                is_headed = any(paragraph.region.tag in ("h1", "h2") for paragraph in layout.within(region)[:2])
                region.part = Part.UNRELATED if is_headed else Part.BOILERPLATE


def _scores(layout: Layout) -> dict[Region, float]:
    scores: dict[Region, float] = {}
    for region in layout.regions:
        scores[region] = sum(map(_paragraph_score, region.paragraphs))
        is_wrapper = len(region.children) == 1 and not region.paragraphs
        for child in region.children:
            if child.part is Part.PLAIN:
                is_text = child.tag in TEXT_TAGS or child.end - child.start == 1
                scores[region] += max(scores[child], WORST_CHILD_SCORE) * (
                    1 if is_wrapper or is_text else NESTING_DISCOUNT
                )
    return scores


def _paragraph_score(paragraph: Paragraph) -> float:
    """How strongly a paragraph suggests that the article is here. Negative for links."""
    if paragraph.link_share > 0.6:
        return -0.5 * paragraph.length
    if paragraph.is_heading or paragraph.is_teaser:
        return 0
    return paragraph.length * (1 - paragraph.link_share) * (1 if paragraph.is_prose else 0.3)


def _trust(layout: Layout, around_headline: set[Region]) -> dict[Region | None, float]:
    """How far each region's text counts. Whatever encloses the headline is no sidebar, however it is named."""
    trust: dict[Region | None, float] = {None: 1}
    for region in reversed(layout.regions):
        is_misnamed = region in around_headline and region.tag != "header"
        trust[region] = min(trust[region.parent], 1 if is_misnamed else region.part.weight)
    return trust


def _nearness(region: Region, headline_position: int) -> float:
    """A weight that falls with distance, as an article follows its headline and comments and sidebars come later."""
    if region.end <= headline_position:
        return 0.5
    return 1 / (1 + max(region.start - headline_position - FREE_DISTANCE, 0) / HALVING_DISTANCE)


def _paragraphs_within(container: Region) -> set[Paragraph]:
    paragraphs: set[Paragraph] = set()
    regions = [container]
    for region in regions:
        if region.tag not in ("h1", "figure"):
            paragraphs.update(filter(_is_content, region.paragraphs))
        regions += [child for child in region.children if child.part is Part.PLAIN]
    return paragraphs


def _is_content(paragraph: Paragraph) -> bool:
    if WRITTEN_ADDRESS.fullmatch(paragraph.text):
        return True
    return not (paragraph.is_link or paragraph.is_teaser or LABEL.match(paragraph.text) or _is_caption(paragraph))


def _is_caption(paragraph: Paragraph) -> bool:
    """A caption is a few words that form no sentence, alone in a box with a picture."""
    region = paragraph.region
    if paragraph.is_prose or region.end - region.start > 1 or region.tag not in ("p", "div", "center"):
        return False
    return paragraph.length >= SHORTEST_HEADLINE and region.element.find(".//img") is not None


def _without_teasers(layout: Layout, container: Region, paragraphs: set[Paragraph]) -> set[Paragraph]:
    """Drops unmarked lists of other stories, unless they are all there is, as in a round-up."""
    lists = (region for region in layout.regions if region is not container and container.holds(region))
    boxes = (layout.within(box) for region in lists for box in layout.linked_boxes(region))
    rest = paragraphs.difference(*(box for box in boxes if sum(each.length for each in box) <= LONGEST_TEASER))
    return rest if sum(paragraph.length for paragraph in rest) > LONGEST_TEASER else paragraphs


def _is_trailer(paragraph: Paragraph) -> bool:
    if paragraph.region.tag == "li" and paragraph.link_share > 0.2:
        return True
    return paragraph.is_heading or (paragraph.length < 250 and SIGN_OFF.search(paragraph.text) is not None)
