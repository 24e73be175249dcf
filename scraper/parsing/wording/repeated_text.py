"""Find what an outlet repeats across its articles whatever their subject: promotions, link lists and author notes.

Repetition alone proves nothing. Follow-up reports repeat their background, and machine-written notices most of their
sentences. So a passage counts only if the stories that carry it are unlike each other, and it is not on their subject.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, takewhile

from scraper.parsing.wording.word_overlap import count_unlike, share_found, word_starts

FEWEST_CARRIERS = 3
# So many unlike stories have no background in common, even if one name is in most of their headlines.
MANY_CARRIERS = 12
MOST_CARRIERS_JUDGED = 30
# Stories whose headlines and openings share more of their words than this are on one subject or from one template.
MOST_OVERLAP = 0.25
OPENING_LENGTH = 300
UNTITLED_HEADLINE_LENGTH = 100
# Imported texts have often lost their line breaks, so the sentences at either end are passages too.
EDGE_LENGTH = 500
SHORTEST_SENTENCE_BYTES = 20
# Unlike stories share shorter passages by chance: an answer, a table's cell, "No injuries were reported."
DISTINCTIVE_BYTES = 40
SENTENCE_BREAK = re.compile(r"[.!?…।؟][\"'”’»)\]]*\s+|[。！？]\s*")
ABBREVIATION = re.compile(r"\b[A-Z][a-z]{0,2}\.$")
# "Opinion: " before a headline, or the site's name after it.
HEADLINE_LABEL = re.compile(r"^[^:]{1,12}: (?=.{20})|(?<=.{20}) [|–—-] .*")
LINE = re.compile(r"[^\n]+\s*|\s+")

# A position in a text, and what was taken out there.
type Cut = tuple[int, str]


def restore(text: str, cuts: Sequence[Cut]) -> str:
    """The text as it was before the cuts, which are given in the order made."""
    for position, passage in reversed(cuts):
        text = f"{text[:position]}{passage}{text[position:]}"
    return text


@dataclass
class Report:
    """A story of the outlet, with the cuts that its text has had so far."""

    title: str
    text: str
    cuts: Sequence[Cut] = ()

    @cached_property
    def whole_text(self) -> str:
        return restore(self.text, self.cuts)

    @cached_property
    def first_line(self) -> str:
        return self.whole_text.lstrip().partition("\n")[0].strip()

    @cached_property
    def passages(self) -> set[str]:
        lines = list(filter(None, map(str.strip, self.whole_text.split("\n"))))
        if not lines:
            return set()
        first = _sentences(lines[0][:EDGE_LENGTH])[:-1]
        last = _sentences(lines[-1][-EDGE_LENGTH:])[1:]
        sentences = (each.strip() for each in first + last if len(each.encode()) >= SHORTEST_SENTENCE_BYTES)
        return {*lines, *sentences}


def without_repeats(new: Sequence[Report], earlier: Sequence[Report]) -> list[Report]:
    """The new reports and then the earlier ones, less the repeated passages that new ones carry."""
    reports = [*new, *earlier]
    counts = Counter(chain.from_iterable(report.passages for report in reports))
    repeated = {passage for passage, count in counts.items() if count >= FEWEST_CARRIERS}
    wanted = set().union(*(report.passages & repeated for report in new))
    carriers = defaultdict(list)
    for report in reports:
        carrier = _Carrier(report, repeated)
        for passage in report.passages & wanted:
            carriers[passage].append(carrier)
    unwanted = {passage for passage, group in carriers.items() if _is_boilerplate(passage, group)}
    with_text = sum(bool(report.passages) for report in reports)
    usual = {each for each in unwanted if counts[each] * 2 >= with_text and any(map(str.isalpha, each))}
    openings = Counter(report.first_line for report in reports)
    return [
        _shortened(report, carried - _spared(report, carried, usual, openings[report.first_line]))
        if (carried := report.passages & unwanted)
        else report
        for report in reports
    ]


@dataclass
class _Carrier:
    """What a report is about, judged without the passages that it shares with others."""

    report: Report
    repeated: set[str]

    @cached_property
    def own_text(self) -> str:
        return _cut(self.report.whole_text, self.repeated)[0]

    @cached_property
    def headline(self) -> set[str]:
        title = HEADLINE_LABEL.sub("", self.report.title[:OPENING_LENGTH])
        return word_starts(title or self.own_text[:UNTITLED_HEADLINE_LENGTH])

    @cached_property
    def opening(self) -> set[str]:
        return self.headline | word_starts(self.own_text[:OPENING_LENGTH])

    @cached_property
    def is_copy(self) -> bool:
        """Whether what it shares is the report itself, as when one is published again under another headline."""
        whole = self.report.whole_text
        if len(self.own_text) * 2 > len(whole):
            return False
        in_whole = share_found(self.headline, word_starts(whole))
        return not self.headline or in_whole - share_found(self.headline, word_starts(self.own_text)) >= 1 / 3


def _is_boilerplate(passage: str, carriers: list[_Carrier]) -> bool:
    # One that was cut before needs no second judgement.
    if any(carrier.report.cuts and passage not in carrier.report.text for carrier in carriers):
        return True
    judged = [each for each in carriers[:: len(carriers) // MOST_CARRIERS_JUDGED + 1] if not each.is_copy]
    unlike = count_unlike([carrier.opening for carrier in judged], MOST_OVERLAP, MANY_CARRIERS)
    return unlike == MANY_CARRIERS or (unlike >= FEWEST_CARRIERS and not _is_background(word_starts(passage), judged))


def _is_background(words: set[str], carriers: list[_Carrier]) -> bool:
    """Whether a passage of these words is on the subject of the reports that carry it."""
    if sum(not words.isdisjoint(carrier.headline) for carrier in carriers) * 2 >= len(carriers):
        return True
    # Any opening may have "with" or "said", so a word that all share must also be in a headline.
    in_all = words.intersection(*(carrier.opening for carrier in carriers))
    return len(in_all) > 1 or any(in_all & carrier.headline for carrier in carriers)


def _spared(report: Report, carried: set[str], usual: set[str], opening_alike: int) -> set[str]:
    """The repeated passages that are news in this report. `opening_alike` counts the reports with its first line."""
    lead = report.first_line
    if lead == report.whole_text.strip() and len(_sentences(lead)) == 1 and opening_alike < MANY_CARRIERS:
        return carried
    # What is a teaser in the outlet's other stories is the lead in this one.
    headline = word_starts(report.title[:OPENING_LENGTH])
    own = {each for each in carried if len(headline & word_starts(each)) >= max(3, len(headline) / 2)}
    if opening_alike == 1 and lead in carried and (headline & word_starts(lead) or lead == report.whole_text.strip()):
        own |= {lead, *map(str.strip, _sentences(lead))}
    return own | (_short_and_apart(report.whole_text, carried) - usual)


def _short_and_apart(text: str, passages: set[str]) -> set[str]:
    """The passages that are too short to judge, even with the repeated ones next to them, as in a list of links."""
    if all(len(each.encode()) >= DISTINCTIVE_BYTES for each in passages):
        return set()
    lines = filter(None, map(str.strip, text.split("\n")))
    parts = (part.strip() for line in lines for part in ([line] if line in passages else _sentences(line)))
    runs = (list(run) for is_repeated, run in groupby(parts, passages.__contains__) if is_repeated)
    return {part for run in runs if len("".join(run).encode()) < DISTINCTIVE_BYTES for part in run}


def _shortened(report: Report, unwanted: set[str]) -> Report:
    text, cuts = _cut(report.text, unwanted)
    return Report(report.title, text, [*report.cuts, *cuts]) if cuts and (text or report.title) else report


def _cut(text: str, passages: set[str]) -> tuple[str, list[Cut]]:
    kept, cuts, length = [], [], 0
    for line in LINE.findall(text):
        if line.strip() in passages:
            cuts.append((length, line))
        else:
            kept.append(line)
            length += len(line)
    text = "".join(kept)
    for sentence in takewhile(lambda each: each.strip() in passages, _sentences(text[:EDGE_LENGTH])):
        text = text.removeprefix(sentence)
        cuts.append((0, sentence))
    for sentence in takewhile(lambda each: each.strip() in passages, reversed(_sentences(text[-EDGE_LENGTH:]))):
        text = text.removesuffix(sentence)
        cuts.append((len(text), sentence))
    if cuts and (trimmed := text.rstrip()) != text:
        return trimmed, [*cuts, (len(trimmed), text[len(trimmed) :])]
    return text, cuts


def _sentences(text: str) -> list[str]:
    """Each keeps the space that follows it."""
    ends = [
        end.end()
        for end in SENTENCE_BREAK.finditer(text)
        if not ABBREVIATION.search(text, max(end.start() - 3, 0), end.start() + 1)
    ]
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True) if start < end]
