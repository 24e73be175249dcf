from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db.models import Max
from tqdm import tqdm

from clustering.management.progress import cluster_with_progress
from clustering.management.story_options import add_story_options, open_story_file
from scraper.database.transactions import tune_for_import
from scraper.models import Story
from scraper.parsing.items import StoryRecord
from scraper.stories.store import Stored, store_records
from scraper.stories.story_files import BadLine, StoryFile

RECORDS_BETWEEN_UPDATES = 500


class Command(BaseCommand):
    help = "Store, index and cluster the stories in JSON Lines (also .gz, .xz) or CSV files."
    requires_migrations_checks = True
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        add_story_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        self.bad_lines = 0
        tune_for_import()
        last_id = Story.objects.aggregate(last=Max("pk"))["last"] or 0
        results: list[Stored] = []
        for path in options["files"]:
            results += store_records(self.good_records(open_story_file(path, options)))
        set_aside = cluster_with_progress(self.stderr)

        story_ids = {result.story_id for result in results if result.story_id}
        new = sum(story_id > last_id for story_id in story_ids)
        edited = len({story_id for story_id, edited in results if edited and story_id and story_id <= last_id})
        updates = f", {edited:,} updated" if edited else ""
        self.stdout.write(f"Stories imported: {new:,} new{updates}, {len(story_ids) - new - edited:,} already stored.")
        if purged := sum(result.story_id is None for result in results):
            self.stdout.write(f"Left out: {purged:,} that retention removed. `purge --allow-again` lets them back.")
        if self.bad_lines:
            raise CommandError(f"{self.bad_lines:,} of the lines or files could not be read. The rest were kept.")
        if set_aside:
            raise CommandError(f"{set_aside:,} of the stored stories could not be clustered.")

    def good_records(self, file: StoryFile) -> Iterator[StoryRecord]:
        with tqdm(
            desc=f"Storing {file.path.name}", total=file.size or None, unit="B", unit_scale=True, disable=None
        ) as bar:
            for count, entry in enumerate(file):
                if isinstance(entry, BadLine):
                    self.bad_lines += 1
                    bar.clear()
                    self.stderr.write(str(entry))
                else:
                    yield entry
                if count % RECORDS_BETWEEN_UPDATES == 0:
                    bar.update(file.position - bar.n)
            bar.update(file.size - bar.n)
