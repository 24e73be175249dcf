"""Times searches of the archive in ORGANIZER_DATA_DIR (or DATABASE_URL), which should hold English news.

Usage: python -m benchmarks.search [QUERY...]
"""

import os
import sys
import timeit
from functools import partial

import django

QUERIES = [
    "the",
    "hurricane",
    "obama OR trump OR senate",
    'source:"fox news"',
    '"of the"',
    '"the president said"',
    '"the of"',
]


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "organizer.settings")
    django.setup()
    from clustering.search import find_clusters, parse_query

    for text in sys.argv[1:] or QUERIES:
        search = partial(find_clusters, parse_query(text))
        fastest = min(timeit.repeat(search, number=1, repeat=7))
        print(f"{text:30} {fastest * 1000:6.1f} ms  {search().story_count:5,} stories ranked")


if __name__ == "__main__":
    main()
