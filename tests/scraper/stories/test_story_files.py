import csv
import gzip
import io
import json
import lzma
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scraper.parsing.items import StoryRecord
from scraper.stories.files.lines import MAX_LINE_LENGTH
from scraper.stories.files.reader import BadLine, StoryFile

FERRY = StoryRecord(
    id="7", title="Café, ferry", text='One.\n\nTwo; "three".', published=datetime(2025, 3, 4, tzinfo=UTC), language="en"
)
JSON = json.dumps({"id": 7, "title": FERRY.title, "text": FERRY.text, "published": "2025-03-04", "language": "en-GB"})
CSV = 'id,title,text,published,language\n7,"Café, ferry","One.\n\nTwo; ""three"".",2025-03-04,en\n'
SEMICOLONS = 'ID ; Title ;TEXT;Published;Language\n7.0;Café, ferry;"One.\n\nTwo; ""three"".";04.03.2025;eng\n'


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "stories"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(StoryFile(path, **options))

    return read


def outline(entries):
    return [int(entry.place.split()[1]) if isinstance(entry, BadLine) else entry.title for entry in entries]


@pytest.mark.parametrize(
    "content",
    [
        JSON,
        f"\ufeff\r\n{JSON}\r\n\r\n",
        JSON.replace('"title"', '"Title"').replace("{", '{"extra": [1], "source": NaN, '),
        gzip.compress(JSON.encode(), mtime=0),
        lzma.compress(CSV.encode()),
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.encode("utf-16"),
        f"Title,March export\n,,,,\n{CSV},,,,\n\n{CSV.splitlines()[0]}\n",
        f"sep=;\n{SEMICOLONS}",
        'id\ttitle\ttext\tpublished\tlanguage\n7\tCafé, ferry\t"One.\n\nTwo; ""three""."\t4 March 2025\tEN\n',
    ],
    ids=range(12),
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == [FERRY]


def test_an_empty_cell_between_tabs_does_not_shift_the_columns(read):
    assert read("id\ttitle\ttext\n\t\tOnly text\n") == [StoryRecord(text="Only text")]


def test_the_event_label_is_read(read):
    records = read('{"title": "A", "event": 0}\n{"title": "B", "event": null}')
    assert [record.event for record in records] == ["0", None]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"title": ', "not valid JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"url": "https://a.example/"}', "neither a title nor a text"),
        (b'{"title": ["A"]}', "'title' must be text"),
        (b'{"title": "A", "published": "soon"}', "'soon' is not a date"),
        (b'{"title": "Caf\xe9"}', "not UTF-8"),
        (b'{"title": "A", "id": "1.23E+17"}', "rounded number"),
        (b"[" * 5000, "not valid JSON"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_named_and_the_others_are_kept(read, tmp_path, line, cause):
    first, bad, last = read(b'{"title": "First"}\n' + line + b'\n{"title": "Last"}')
    assert (first.title, last.title) == ("First", "Last")
    assert str(bad).startswith(f"{tmp_path / 'stories'}, line 2: ")
    assert cause in bad.cause


def test_characters_that_a_database_refuses_are_dropped(read):
    assert outline(read('{"title": "A\\u0000B\\ud83d"}')) == ["AB"]


def test_csv_faults_name_the_line_where_the_row_starts(read):
    assert outline(read('Export\ntitle,text\nA,"two\nlines"\nB,too,many\nC,fine\n')) == ["A", 5, "C"]


def test_an_open_quotation_mark_does_not_lose_the_rows_after_it(read):
    assert outline(read('title,text\nA,"never closed\nB,fine\nC,"also, fine"\nD,fine\n')) == [2, "B", "C", "D"]


def test_an_ambiguous_date_names_the_option_that_settles_it(read):
    content = "title,published\nA,04/03/2025\n"
    assert "--date-order dmy" in read(content)[0].cause
    assert read(content, date_order="mdy")[0].published.month == 4


def test_a_later_date_in_the_file_settles_the_order(read):
    assert read("title,published\nA,04/03/2025\nB,25/03/2025\n")[0].published.month == 3


def test_dates_without_a_zone_take_the_given_one(read):
    assert read("title,published\nA,2025-03-04 09:00\n", zone=ZoneInfo("Asia/Tokyo"))[0].published == FERRY.published


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,age\nA,1\n", "'title' or 'text' column"),
        ("title,Title\nA,B\n", "more than one 'title'"),
        ('[\n{"title": "A', "cut short"),
        (b"PK\x03\x04", "workbook"),
        (gzip.compress(JSON.encode())[:-12], "cut short"),
        (gzip.compress(b'[{"text": "' + b"x" * 3 * MAX_LINE_LENGTH, 1), "longer than"),
    ],
    ids=range(6),
)
def test_an_unreadable_file_gives_one_clear_fault(read, content, cause):
    (fault,) = read(content)
    assert cause in fault.cause


def test_stories_before_the_damage_in_a_file_are_kept(read):
    *records, fault = read(gzip.compress(b'{"title": "A"}\n' * 5) + b"\x1f\x8b\x08")
    assert outline(records) == ["A"] * 5
    assert "cut short" in fault.cause


def test_a_missing_file_is_a_fault(tmp_path):
    (fault,) = StoryFile(tmp_path / "absent.csv")
    assert "absent.csv: No such file" in str(fault)


def test_progress_runs_from_nothing_to_the_files_size(tmp_path):
    path = tmp_path / "stories.jsonl"
    path.write_text(f"{JSON}\n" * 5000)
    file = StoryFile(path)
    positions = [file.position, *(file.position for _ in file), file.position]
    assert positions == sorted(positions)
    assert positions[0] == 0 < positions[2500] < positions[-1] == file.size


@given(st.lists(st.text('ab,;\t"\n é{').filter(str.strip), min_size=1), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path_factory, texts, delimiter):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(content.getvalue().encode())
    assert [record.text for record in StoryFile(path)] == [text.strip() for text in texts]


LONG = "x" * (MAX_LINE_LENGTH + 1)


@pytest.mark.parametrize(
    "template",
    [
        "title,text\nA,one\nB,{long}\nC,three\n",
        'title,text\nA,one\nB,"{long}\nmore, of it"\nC,three\n',
        'title,text\nA,one\nB,"start\n{long}"\nC,three\n',
        '\n{"title": "A"}\n{"text": "{long}"}\n{"title": "C"}',
    ],
    ids=range(4),
)
def test_an_over_long_line_costs_only_itself(read, template):
    entries = read(template.replace("{long}", LONG))

    assert outline(entries) == ["A", 3, "C"]
    assert "longer than" in entries[1].cause


def test_the_first_rows_of_a_damaged_csv_file_are_kept(read):
    *records, fault = read(gzip.compress(b"title\nA\nB\n") + b"\x1f\x8b\x08")
    assert (outline(records), fault.place) == (["A", "B"], "")


A, B = {"title": "A", "authors": [{"name": "Ada"}]}, {"title": "B", "text": "Two.", "items": [{"title": "Related"}]}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "values",
    [
        [[A, B]],
        [A, B],
        [[A], [B]],
        [{"status": "ok", "articles": [A, B], "facets": [{"name": "x"}]}],
        [{"articles": [A]}, {"articles": []}, {"articles": [B]}],
        [[{"articles": [A]}, {"articles": [B]}]],
        [{"title": "March export", "description": "All of it.", "items": [A, B]}],
        [{"response": {"total": 2, "anything": [A, B]}}],
        [{"a1": A, "b2": B}],
        [{"title": {"0": "A", "1": "B"}, "text": {"0": None, "1": "Two."}}],
    ],
    ids=range(10),
)
def test_stories_are_found_however_json_lists_or_wraps_them(read, values, indent):
    assert outline(read("\n".join(json.dumps(value, indent=indent) for value in values))) == ["A", "B"]


@pytest.mark.parametrize("wrapping", ["{}", '{{"meta": {{"tags": ["x"]}}, "articles": {}, "next": null}}'])
def test_a_list_may_be_longer_than_any_line(read, wrapping):
    stories = [{"title": str(number), "text": "x" * 1_000_000} for number in range(35)]
    assert outline(read(wrapping.format(json.dumps(stories)))) == [story["title"] for story in stories]


def test_a_bad_story_in_a_list_is_named_by_its_position(read):
    assert outline(read(b'[{"title": "A"}, 7, {"title": "Caf\xe9"}, {"title": "D", "url": NaN},]')) == ["A", 2, 3, "D"]


@pytest.mark.parametrize("opening", ["[", '{"articles": ['])
@pytest.mark.parametrize(("end", "cause"), [('{"title": ', "cut short at line 3"), ("{title}]", "at line 3, column 2")])
def test_stories_before_the_break_in_a_list_are_kept(read, opening, end, cause):
    record, fault = read(f'{opening}\n{{"title": "A"}},\n{end}')
    assert (record.title, fault.place) == ("A", "")
    assert cause in fault.cause


def test_a_broken_first_line_does_not_end_a_file_of_json_lines(read):
    assert outline(read('{"title": "A\n{"title": "B"}\n')) == [1, "B"]
