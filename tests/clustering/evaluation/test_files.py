import json

from clustering.evaluation.files import read_labelled
from scraper.stories.files.reader import StoryFile


def test_a_labelled_file_gives_the_engine_plain_language_codes(tmp_path):
    tags = ["en-US", "PT_br", "deu", "und"]
    title = "Die Bundesregierung hat am Dienstag einen neuen Haushalt beschlossen"
    file = tmp_path / "news.jsonl"
    file.write_text("".join(json.dumps({"title": title, "language": tag, "event": "budget"}) + "\n" for tag in tags))
    articles = sorted(read_labelled(StoryFile(file)).articles)
    assert [article.language for article in articles] == ["en", "pt", "de", "de"]
