from organizer.celery import app

# Tasks under these names may be waiting in Redis when an installation is upgraded.
RELEASED_NAMES = {
    "clustering.tasks.cluster_arrivals",
    "organizer.alerts.tasks.queue_digests",
    "organizer.alerts.tasks.raise_alerts",
    "organizer.alerts.tasks.send_alerts",
    "organizer.operations.tasks.apply_retention",
    "organizer.tasks.count_waiting_changes",
    "scraper.tasks.fetch_due",
    "scraper.tasks.sweep",
}


def test_a_worker_knows_every_task_that_beat_sends_or_a_release_has_sent(db):
    app.loader.import_default_modules()

    scheduled = {entry["task"] for entry in app.conf.beat_schedule.values()}

    assert scheduled | RELEASED_NAMES <= set(app.tasks)
