from datetime import UTC, datetime, timedelta

from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from organizer.reading.timeline import build_timeline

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
        timeline = build_timeline([noon, noon + timedelta(hours=2)])

    assert timeline.step_name == "hour"
    assert [(f"{bar.start:%H:%M}", bar.count) for bar in timeline.bars[-3:]] == [
        ("17:00", 1),
        ("18:00", 0),
        ("19:00", 1),
    ]
