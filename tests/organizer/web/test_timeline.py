from datetime import UTC, datetime, timedelta

from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from organizer.web.timeline import build_timeline

moments = st.datetimes(
    datetime.fromisoformat("1990-01-01"), datetime.fromisoformat("2030-01-01"), timezones=st.just(UTC)
)


@given(st.lists(moments, min_size=1), st.sampled_from(["UTC", "Asia/Kolkata", "America/Los_Angeles"]))
def test_every_story_is_in_one_bar_and_the_last_bar_has_the_newest(times, zone):
    with timezone.override(zone):
        timeline = build_timeline(times)

    assert sum(timeline.counts) == len(times)
    assert timeline.counts[-1] > 0


def test_bars_start_on_the_readers_hours():
    noon = datetime(2025, 3, 4, 12, 10, tzinfo=UTC)
    with timezone.override("Asia/Kolkata"):
        timeline = build_timeline([noon, noon + timedelta(hours=2), noon - timedelta(hours=7)])

    assert timeline.step_name == "hour"
    assert [(f"{bar.start:%H:%M}", bar.count) for bar in timeline.bars[-3:]] == [
        ("17:00", 1),
        ("18:00", 0),
        ("19:00", 1),
    ]


def test_a_young_cluster_has_bars_shorter_than_an_hour():
    noon = datetime(2025, 3, 4, 12, tzinfo=UTC)

    timeline = build_timeline([noon + timedelta(minutes=minutes) for minutes in (2, 21, 24, 38)])

    assert (timeline.step_name, timeline.counts[-4:]) == ("10 min", (1, 0, 2, 1))


@given(
    st.sampled_from([datetime(2025, 3, 9, 10, tzinfo=UTC), datetime(2025, 11, 2, 9, tzinfo=UTC)]),
    st.lists(st.integers(-200, 200), min_size=1, max_size=5),
)
def test_no_bar_is_negative_when_the_clocks_change(change, minutes):
    with timezone.override("America/Los_Angeles"):
        timeline = build_timeline([change + timedelta(minutes=each) for each in minutes])

    assert min(timeline.counts) >= 0
    assert timeline.counts[-1] > 0
