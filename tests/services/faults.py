"""Each fault strikes while an outlet's stories are on their way in, and ends by itself or by a restart policy."""

import signal
import time

from organizer.operations.heartbeat import process_name
from tests.installation import wait_for
from tests.services.faulty_engine import POISONED_TITLE

LOCK_TIMEOUT_SECONDS = 20


def wait_until_clustering(deployment):
    """Or until it is over, which a very busy machine may not let this process see in time."""
    busy, waiting = "clustering_writerstate WHERE holder <> ''", "scraper_arrival WHERE error = ''"
    wait_for(lambda: deployment.count(busy) or not deployment.count(waiting), 120)


def engine_throws(deployment, newsstand):
    newsstand.publish(extra_title=POISONED_TITLE)
    [(error,)] = wait_for(lambda: deployment.query("SELECT error FROM scraper_arrival WHERE error <> ''"), 120)
    assert error == "ValueError: the drill's fault"


def child_killed(deployment, newsstand):
    """In `serve` one process is the worker, the clusterer and beat."""
    newsstand.publish()
    wait_until_clustering(deployment)
    deployment.web.family()[1].kill()


def serve_killed(deployment, newsstand):
    newsstand.publish()
    wait_until_clustering(deployment)
    for process in deployment.web.family():
        process.kill()


def sqlite_locked(deployment, newsstand):
    newsstand.publish()
    database = deployment.connect()
    database.execute("BEGIN EXCLUSIVE")
    time.sleep(LOCK_TIMEOUT_SECONDS + 3)
    database.close()


def sqlite_disk_full(deployment, newsstand):
    newsstand.publish()
    _fill_disk(deployment.web, complaint="disk I/O error")


def fetcher_killed(deployment, newsstand):
    newsstand.publish()
    for fetcher in deployment.fetchers:
        fetcher.process.kill()


def clusterer_killed(deployment, newsstand):
    newsstand.publish()
    wait_until_clustering(deployment)
    deployment.clustering.process.kill()


def beat_killed(deployment, newsstand):
    newsstand.publish()
    deployment.beat.process.kill()


def two_beats(deployment, newsstand):
    second = deployment.launch_service("beat")
    wait_for(lambda: deployment.count(f"organizer_heartbeat WHERE process = '{process_name(second.process.pid)}'"))
    newsstand.publish()
    wait_until_clustering(deployment)
    time.sleep(3)
    second.stop()


def redis_flushed(deployment, newsstand):
    newsstand.publish()
    deployment.redis.flush()


def redis_restarted(deployment, newsstand):
    newsstand.publish()
    deployment.redis.stop(signal.SIGKILL)
    time.sleep(5)
    wait_for(deployment.redis.start().is_ready)


def postgresql_away(deployment, newsstand):
    newsstand.publish()
    # PostgreSQL's immediate shutdown: no transaction is finished, and it starts again as after a crash.
    deployment.postgresql.stop(signal.SIGQUIT)
    assert deployment.health() == 503
    time.sleep(8)
    wait_for(deployment.postgresql.start().is_ready)


def postgresql_disk_full(deployment, newsstand):
    newsstand.publish()
    _fill_disk(deployment.postgresql, complaint="File too large")
    wait_for(deployment.postgresql.is_ready)


def _fill_disk(service, complaint):
    service.limit_file_size(4096)
    wait_for(lambda: complaint in service.output, 120)
    time.sleep(6)
    service.limit_file_size(None)


EMBEDDED_FAULTS = [child_killed, serve_killed, sqlite_disk_full, engine_throws, sqlite_locked]
SCALED_OUT_FAULTS = [
    *(fetcher_killed, postgresql_away, postgresql_disk_full, clusterer_killed, beat_killed),
    *(two_beats, redis_flushed, redis_restarted, engine_throws),
]
