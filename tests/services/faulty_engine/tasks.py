"""Celery imports this by its name, in workers and beat alone."""

import time

from clustering.writer import reading
from tests.services.faulty_engine import POISONED_TITLE

real_prepare = reading.prepare


def prepare(articles, *arguments):
    if any(article.title == POISONED_TITLE for article in articles):
        raise ValueError("the drill's fault")
    time.sleep(0.3)
    return real_prepare(articles, *arguments)


reading.prepare = prepare
