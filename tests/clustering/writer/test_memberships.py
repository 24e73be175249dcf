import pytest

from clustering.engine.detection.outcome import Merge, Outcome, Reason
from clustering.models import Membership
from clustering.writer.memberships import save_memberships
from clustering.writer.reading import Stories
from tests.clustering.search.indexed_stories import join, open_cluster, publish


@pytest.mark.parametrize("main_in", ["survivor", "absorbed", "elsewhere"])
def test_a_merge_leaves_a_story_that_was_in_both_clusters_there_once(db, main_in):
    clusters = {name: open_cluster() for name in ("survivor", "absorbed", "elsewhere")}
    story = publish("Fire and strike", cluster=clusters[main_in])
    for name in sorted({"survivor", "absorbed"} - {main_in}):
        join(clusters[name], story, main=False)
    merge = Merge(clusters["absorbed"].pk, clusters["survivor"].pk, Reason(0.9, []))

    save_memberships(Outcome(changed=[merge.survivor], merges=[merge]), Stories([], []), {})

    assert [each.main for each in Membership.objects.filter(cluster=merge.survivor)] == [main_in != "elsewhere"]
