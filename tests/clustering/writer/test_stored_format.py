import pytest
import Stemmer

from clustering.engine.text import versions, words
from clustering.engine.text.versions import text_versions
from clustering.models import Centroid, WriterState
from clustering.search import find_clusters, parse_query, terms
from clustering.writer import revisions, stored_format
from clustering.writer.run import cluster_waiting
from organizer.operations.upgrading import migrate_if_needed
from scraper.models import Arrival
from scraper.stories.store import store_imported
from tests.clustering.news import check_invariants, cluster, story

pytestmark = pytest.mark.django_db


def forget_terms():
    text_versions.cache_clear()
    terms.phrase_forms.cache_clear()
    vars(words._stemmers).clear()
    revisions.analyser.__init__()


@pytest.fixture
def upgrade(monkeypatch):
    """Changes a library, as if the program had been started again after its upgrade."""

    def change(library, name, value):
        monkeypatch.setattr(library, name, value)
        forget_terms()

    yield change
    monkeypatch.undo()
    forget_terms()


def test_other_stems_have_the_index_and_the_centroids_rebuilt_at_the_start(upgrade, capsys):
    cluster(story("fire", title="University closes"))
    record, stemmer = bytes(Centroid.objects.get().record), Stemmer.Stemmer
    upgrade(Stemmer, "Stemmer", lambda name, cache: stemmer("porter", cache))
    assert find_clusters(parse_query("university")).story_count == 0
    migrate_if_needed()
    assert find_clusters(parse_query("university")).story_count == 1
    cluster_waiting()
    assert bytes(Centroid.objects.get().record) != record
    check_invariants()
    migrate_if_needed()
    assert capsys.readouterr().err.count("Rebuilding the search index") == 1


@pytest.mark.parametrize("library", ["PyStemmer", "wordfreq", "countryinfo"])
def test_another_version_of_a_library_outdates_the_stored_terms(upgrade, library):
    cluster(story("fire"))
    assert not stored_format.is_outdated()
    version = versions.version
    upgrade(versions, "version", lambda name: "99" if name == library else version(name))
    assert stored_format.is_outdated()


def test_another_unicode_outdates_the_stored_terms(upgrade):
    cluster(story("fire"))
    upgrade(versions.unicodedata, "unidata_version", "99.0.0")
    assert stored_format.is_outdated()


def test_stories_that_an_older_version_set_aside_are_tried_again():
    cluster(story("fire"))
    store_imported([story("fire", 1)])
    Arrival.objects.update(error="DiskFull: could not extend file")
    WriterState.objects.update(text_versions="")
    migrate_if_needed()
    cluster_waiting()
    check_invariants()
