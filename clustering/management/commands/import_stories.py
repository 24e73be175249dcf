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
from scraper.stories.files.reader import BadLine, StoryFile
from scraper.stories.store import Stored, store_records

RECORDS_BETWEEN_UPDATES = 500


class Command(BaseCommand):
    help = "Store, index and cluster the stories in JSON, JSON Lines or CSV files (also .gz, .xz)."
    requires_migrations_checks = True
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        add_story_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        self.bad_lines = self.bad_files = 0
        tune_for_import()
        last_id = Story.objects.aggregate(last=Max("pk"))["last"] or 0
        results: list[Stored] = []
        reported = {""}
        for path in options["files"]:
            file = open_story_file(path, options)
            results += store_records(self.good_records(file))
            if file.renamed not in reported:
                reported.add(file.renamed)
                self.stdout.write(f"{path}: read {file.renamed}.")
        set_aside = cluster_with_progress(self.stderr)

        story_ids = {result.story_id for result in results if result.story_id}
        new = sum(story_id > last_id for story_id in story_ids)
        edited = len({story_id for story_id, edited in results if edited and story_id and story_id <= last_id})
        updates = f", {edited:,} updated" if edited else ""
        self.stdout.write(f"Stories imported: {new:,} new{updates}, {len(story_ids) - new - edited:,} already stored.")
        if purged := sum(result.story_id is None for result in results):
            self.stdout.write(f"Left out: {purged:,} that retention removed. `purge --allow-again` lets them back.")
        if self.bad_files:
            lines = f", nor could {self.bad_lines:,} of the lines" if self.bad_lines else ""
            raise CommandError(f"{self.bad_files:,} of the files could not be read to the end{lines}.")
        if self.bad_lines:
            raise CommandError(f"{self.bad_lines:,} of the lines could not be read. The rest were kept.")
        if set_aside:
            raise CommandError(f"{set_aside:,} of the stored stories could not be clustered.")

    def good_records(self, file: StoryFile) -> Iterator[StoryRecord]:
        with tqdm(
            desc=f"Storing {file.path.name}", total=file.size or None, unit="B", unit_scale=True, disable=None
        ) as bar:
            for count, entry in enumerate(file):
                if isinstance(entry, BadLine):
                    self.bad_lines += bool(entry.place)
                    self.bad_files += not entry.place
                    bar.clear()
                    self.stderr.write(str(entry))
                else:
                    yield entry
                if count % RECORDS_BETWEEN_UPDATES == 0:
                    bar.update(file.position - bar.n)
            bar.update(file.size - bar.n)
