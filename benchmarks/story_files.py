"""Times the reading of story files, without storing anything.

Usage: python -m benchmarks.story_files FILE...
"""

import sys
import time

from scraper.items import StoryRecord
from scraper.story_files import StoryFile


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for path in sys.argv[1:]:
        started = time.process_time()
        count = sum(isinstance(entry, StoryRecord) for entry in StoryFile(path))
        print(f"{path}: {count:,} stories, {(time.process_time() - started) / max(count, 1) * 1e6:.0f} µs of CPU each")


if __name__ == "__main__":
    main()
