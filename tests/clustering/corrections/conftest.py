import pytest

from tests.clustering.corrections.editors import home, make_editor, reprint
from tests.clustering.news import check_invariants, cluster, stories, story


@pytest.fixture
def editor(db):
    return make_editor("ada")


@pytest.fixture
def rival(db):
    return make_editor("ben")


@pytest.fixture
def news(db):
    """The clusters of a fire (four stories, and a reprint of fire-3), a vote (three) and a lone story on a fair."""
    cluster(*stories(["fire", "vote"], 3), story("fire", 3), story("fair"), reprint("fire", 3))
    yield home("fire-0"), home("vote-0"), home("fair-0")
    cluster()
    check_invariants()
