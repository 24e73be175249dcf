import json
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command

from scraper.models import Story
from scraper.stories.files.reader import StoryFile

TITLE, TEXT, URL = "Ferry returns", "The island ferry sails again from Monday.", "https://post.example/ferry"
NINE = datetime(2025, 3, 4, 9, tzinfo=UTC)
NEWS_API = {
    "source": {"id": None, "name": "Post"},
    "title": TITLE,
    "description": "In brief.",
    "url": URL,
    "publishedAt": "2025-03-04T09:00:00Z",
    "content": f"{TEXT} [+2140 chars]",
}
GDELT = {"url": URL, "title": TITLE, "seendate": "20250304T090000Z", "domain": "Post", "language": "English"}
NEWS_PLEASE = {
    "authors": [],
    "date_download": "2026-01-01 10:00:00",
    "date_modify": "None",
    "date_publish": "2025-03-04 09:00:00",
    "description": "In brief.",
    "language": "en",
    "maintext": TEXT,
    "source_domain": "Post",
    "text": None,
    "title": TITLE,
    "title_rss": "NULL",
    "url": URL,
}
# Each export, with the text, outlet and language that it gives.
EXPORTS = {
    "Media Cloud": (
        "id,indexed_date,language,media_name,media_url,publish_date,title,url\n"
        f"a1,2026-01-01 10:00:00,en,Post,post.example,2025-03-04 09:00:00,{TITLE},{URL}\n",
        ("", "Post", "en"),
    ),
    "GDELT as CSV": (f"\ufeffURL,MobileURL,Date,Title\n{URL},,2025-03-04 09:00:00,{TITLE}\n", ("", "", "")),
    "GDELT": (json.dumps({"articles": [GDELT]}), ("", "Post", "en")),
    "NewsAPI": (json.dumps({"status": "ok", "articles": [NEWS_API]}), (TEXT, "Post", "")),
    "NewsAPI through a data frame": (
        f',source,title,url,publishedAt,content\n0,"{NEWS_API["source"]}",{TITLE},{URL},2025-03-04T09:00:00Z,{TEXT}\n',
        (TEXT, "Post", ""),
    ),
    "news-please": (json.dumps(NEWS_PLEASE, indent=4), (TEXT, "Post", "en")),
    "a spreadsheet's day number": (f"Title,URL,Date,Time\n{TITLE},{URL},45720,09:00\n```\n", ("", "", "")),
    "a date in parts": (f"title,url,year,month,day,time\n{TITLE},{URL},2025,3.0,4,9:00 AM\n", ("", "", "")),
    "a spreadsheet": (f"Headline;Link;Date;Time;Summary\n{TITLE};{URL};04.03.2025;09:00;{TEXT}\n", (TEXT, "", "")),
}


@pytest.fixture
def save(tmp_path):
    def save(content):
        (tmp_path / "stories").write_text(content, encoding="utf-8")
        return str(tmp_path / "stories")

    return save


@pytest.mark.parametrize("export", EXPORTS)
def test_common_exports_are_read_as_they_come(save, export):
    content, expected = EXPORTS[export]
    [record] = StoryFile(save(content))

    assert (record.title, record.url, record.published) == (TITLE, URL, NINE)
    assert (record.text, record.source, record.language) == expected


def test_a_row_without_the_best_column_takes_the_next(save):
    [record] = StoryFile(save(json.dumps(NEWS_PLEASE | {"maintext": None, "date_publish": "None"})))
    assert (record.text, record.published.year) == ("In brief.", 2026)


@pytest.mark.parametrize("date", ["2025-03-04", "03/04/2025", "3/25/2025", "4 mars 2025", "1741078800", "45720"])
def test_a_file_is_refused_whole_if_its_dates_would_be_ignored(save, date):
    [fault] = StoryFile(save(f"title,published,Went out\nA,,{date}\nB,,{date}\n"))
    assert '--column published="Went out"' in fault.cause


@pytest.mark.parametrize(
    "row", [{"inhalt": TEXT}, {"inhalt": TEXT, "summary": "In brief."}, {"inhalt": "渡轮周一恢复运营，码头已修好。"}]
)
def test_a_file_is_refused_whole_if_its_text_would_be_ignored(save, row):
    [fault] = StoryFile(save(json.dumps({"title": TITLE, **row})))
    assert "--column text=inhalt" in fault.cause


@pytest.mark.parametrize(("field", "value"), [("published", "2025-03-04"), ("text", TEXT)])
@pytest.mark.parametrize("empty", [{}, {"late": None}])
def test_a_column_that_is_empty_at_first_is_not_ignored(save, empty, field, value):
    rows = [{"title": TITLE, **empty}] * 450 + [{"title": TITLE, "late": value}] * 3
    path = save("\n".join(map(json.dumps, rows)))
    [fault] = StoryFile(path)

    assert f"--column {field}=late" in fault.cause
    assert [bool(getattr(record, field)) for record in StoryFile(path, columns={field: "late"})].count(True) == 3


def test_a_few_dates_under_a_usual_name_do_not_hide_the_others(save):
    [fault] = StoryFile(save("title,date,Went out\nA,2025-03-04,\nB,,2025-03-05\nC,,2025-03-06\n"))
    assert '--column published="Went out"' in fault.cause


def test_other_columns_are_ignored(save):
    row = {"title": TITLE, "user_id": 1741078800, "shares": 12, "image": f"{URL}/2025-03-04.jpg", "notes": TEXT}
    assert [record.title for record in StoryFile(save(json.dumps(row)))] == [TITLE]


@pytest.mark.django_db
def test_an_option_names_any_column_or_leaves_a_field_unread(save, capsys):
    path = save(f"Titel,Inhalt,Went out,date,source\n{TITLE},{TEXT},2025-03-04 09:00,soon,wire\n")
    with pytest.raises(CommandError, match="could not be read to the end"):
        call_command("import_stories", path, "--column=title=Headline")
    assert not Story.objects.exists()

    choices = ["title=titel", "text=Inhalt", "published=Went out", "source="]
    call_command("import_stories", path, *(f"--column={choice}" for choice in choices))

    assert Story.objects.values_list("title", "text", "published", "outlet").get() == (TITLE, TEXT, NINE, "")
    assert "read title from 'Titel', text from 'Inhalt', published from 'Went out'." in capsys.readouterr().out


def test_a_column_that_is_not_there_is_named(save):
    [fault] = StoryFile(save("title,date\nA,2025-03-04\n"), columns={"published": "wen"})
    assert "no column 'wen' for published; the columns are 'title', 'date'" in fault.cause
