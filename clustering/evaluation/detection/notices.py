"""Templated notices for training, made by filling real stories in with other names and numbers."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from clustering.engine.text.analysis import Article
from clustering.engine.text.languages import RAREST, word_rarities
from clustering.evaluation.labelled import LabelledSet

_TEMPLATES = 14
_NAME_RARITY = 440
_WORD = re.compile(r"\w+")


def as_notices(whole: LabelledSet, chance: random.Random) -> LabelledSet:
    """A few days of notices. Each is an event of its own, and a third of them are told twice."""
    sample = chance.sample(whole.articles, min(len(whole.articles), 200))
    names = sorted({name for article in sample for name in _names_in(article)})
    articles: list[Article] = []
    events = {}
    for template in [article for article in sample if _names_in(article)][:_TEMPLATES]:
        template = template._replace(text=" ".join(template.text.split()[: chance.choice([35, 70, 150, 300])]))
        own = _names_in(template)
        # Some names belong to the template, as that of a weather service does.
        slots = own[:2] + chance.sample(own, len(own) * chance.randint(2, 4) // 4)
        variety = chance.choice([0, 0.15, 0.3, 0.45])
        for _ in range(chance.randint(2, 20)):
            notice, day, event = _fill(template, slots, names, chance), chance.uniform(0, 3), str(len(articles))
            for _ in range(chance.choice([1, 1, 2])):
                events[len(articles)] = event
                told = notice._replace(id=len(articles), outlet=str(chance.randrange(8)), day=day + chance.random() / 8)
                articles.append(_reword(told, variety, chance))
    return replace(whole, articles=sorted(articles, key=lambda article: article.day), events=events, batch_size=30)


def _names_in(article: Article) -> list[str]:
    """Its uncommon capitalised words, in order."""
    rarities, words = word_rarities(article.language), _WORD.findall(f"{article.title} {article.text[:2000]}")
    capitalised = [word for word in dict.fromkeys(words) if word.istitle() and word.lower() not in words]
    return [word for word in capitalised if rarities.get(word.lower(), RAREST) >= _NAME_RARITY]


def _fill(template: Article, slots: Sequence[str], names: Sequence[str], chance: random.Random) -> Article:
    fillers = {slot: chance.choice(names) for slot in slots}

    def fill(word: re.Match[str]) -> str:
        if word[0].isdigit():
            return fillers.setdefault(word[0], str(chance.randint(1, 99)))
        return fillers.get(word[0], word[0])

    return template._replace(title=_WORD.sub(fill, template.title), text=_WORD.sub(fill, template.text))


def _reword(notice: Article, variety: float, chance: random.Random) -> Article:
    """Leave out a share of the ordinary words, as programs that write notices vary their wording."""

    def vary(word: re.Match[str]) -> str:
        return "" if word[0].islower() and chance.random() < variety else word[0]

    return notice._replace(title=_WORD.sub(vary, notice.title), text=_WORD.sub(vary, notice.text))
