from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db.models import Max
from django.utils import timezone

from clustering.management.progress import cluster_with_progress
from scraper.crawling.jobs import scrape_now
from scraper.models import Arrival, Source, Story


class Command(BaseCommand):
    help = "Fetch every active source now, with its articles, and cluster what came."
    requires_migrations_checks = True
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        sources = Source.objects.filter(active=True).count()
        if not sources:
            self.stderr.write("There are no active sources. Add one with add_source.")
        last_id = Story.objects.aggregate(last=Max("pk"))["last"] or 0
        failures = scrape_now()
        for failure in failures:
            self.stderr.write(str(failure))
        # Nothing more will be fetched, so no story need wait for its article.
        Arrival.objects.filter(ready_at__gt=timezone.now()).update(ready_at=timezone.now())
        set_aside = cluster_with_progress(self.stderr)

        self.stdout.write(f"New stories: {Story.objects.filter(pk__gt=last_id).count():,}.")
        if failed := sum(failure.is_source for failure in failures):
            raise CommandError(f"{failed:,} of {sources:,} sources could not be fetched.")
        if set_aside:
            raise CommandError(f"{set_aside:,} of the stored stories could not be clustered.")
