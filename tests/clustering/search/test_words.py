import pytest

from clustering.search import highlight, parse_query
from tests.clustering.search.indexed_stories import found, publish

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("query", "text", "language"),
    [
        ("elections", "An election is called", "en"),
        ("FLOOD", "Flooding closes roads", "en-GB"),
        ("zurich cafe", "A café in Zürich", "en"),
        ("café", "A cafe opens", "en"),
        ("cafe\u0301", "A café opens", "en"),
        ("mayor", "The mayor’s plan", "en"),
        ("mayor's", "The mayor resigns", "en"),
        ("O'Neill", "Says O’Neill", "en"),
        ("U.S.", "US trade talks", "en"),
        ("us trade", "U.S. trade talks", "en"),
        ("u.k. mail", "The U.K.’s mail", "en"),
        ("lodz", "Pożar: Łódź", "pl"),
        ("covid-19", "COVID 19 cases", "en"),
        ("6.8", "A 6.8 quake", "en"),
        ("1500", "Some 1,500 homes", "en"),
        ("https://example.org/a?b=c", "See https://example.org/a?b=c now", "en"),
        ("Update: 10:30", "Update at 10:30", "en"),
        ("Source: talks", "A source says talks go on", "en"),
        ("NEAR(dam*) ^wall {x}:y & | ! <->", "Near the dam wall x y", "en"),
        ("war and peace", "Peace and war", "en"),
        ('12" pipe', "A 12-inch pipe", "en"),
        ("“dam wall”", "The dam walls hold", "en"),
        ("government", "The govern\u00adment falls", "en"),
        ("universite", "L’université ferme", "fr"),
        ("élection", "LES ELECTIONS", "fr"),
        ("informacao", "Mais informação", "pt"),
        ("haus", "Die Häuser brennen", "de"),
        ("strasse", "Die Straße", "de"),
        ("выборы", "Итоги выборов", "ru"),
        ("αθηνα", "Στην Αθήνα", "el"),
        ("مصر", "في مِصْر اليوم", "ar"),
        ('צה"ל', 'דובר צה"ל אמר', "he"),
        ("चुनाव", "भारत में चुनाव", "hi"),
        ("地震", "東京で大きな地震が発生", "ja"),
        ("震", "東京で大きな地震が発生", "ja"),
        ("生", "東京で大きな地震が発生", "ja"),
        ("3月4日", "今年3月4日に発生", "ja"),
        ("iphone", "新型ｉＰｈｏｎｅ発売", "ja"),
        ("（北京 OR 上海）　大雨", "上海今天下大雨", "zh"),
        ("서울", "서울에서 회담", "ko"),
        ("น้ำท่วม", "เกิดน้ำท่วมใหญ่", "th"),
        ("harbour", "Harbour closed", ""),
    ],
)
def test_a_word_is_found_and_marked_however_it_is_written(query, text, language):
    story = publish(text=text, language=language)
    publish(text="Something else")
    assert found(query) == {story.pk}
    assert any(marked for _, marked in highlight(parse_query(query), text, story.language))


@pytest.mark.parametrize(
    ("query", "text", "language"),
    [
        ("art", "The party starts", "en"),
        ("6.8", "Won 6 8", "en"),
        ('"wall dam"', "The dam wall", "en"),
        ("京都", "北京，都市", "zh"),
        ("미국", "이미 국민", "ko"),
        ("काम", "कम", "hi"),
        ("en", "Language marks are not words", "en"),
    ],
)
def test_a_look_alike_is_not_found(query, text, language):
    publish(text=text, language=language)
    assert found(query) == set()
    assert highlight(parse_query(query), text, language) == [(text, False)]


def test_one_languages_stem_is_not_looked_for_in_another():
    publish(text="A new bridge")
    french = publish(text="Les news du jour", language="fr")
    publish(text="Ein Haus", language="de")
    assert found("news") == {french.pk}


def test_a_phrase_does_not_run_from_the_title_into_the_text():
    publish("Cracks in the dam", "Wall Street falls")
    assert found('"dam wall"') == set()


@pytest.mark.parametrize("filler", ["the river " * 400, "a b c d e f g h i j " * 1800], ids=["repeats", "length"])
def test_a_phrase_is_found_at_the_end_of_a_long_story(filler):
    story = publish(text=filler + "the dam broke")
    assert found('"the dam broke"') == found('dam -"broke the"') == {story.pk}
    assert found('"dam the"') == found('dam -"the dam"') == set()


def test_source_matches_whole_words_of_the_outlet_only():
    times = publish("Vote", outlet="The New York Times")
    site = publish("New York Times sued", outlet="bbc.co.uk")
    assert found('source:"new york times"') == found("source:“York Times”") == found("Source:times") == {times.pk}
    assert found("source:BBC") == found("source:bbc.co.uk") == found("-source:times") == found("york") == {site.pk}
    assert found("source:bb") == found('source:"york new"') == set()


def test_lang_takes_a_code_or_a_name():
    german = publish("Berlin", language="de-AT")
    publish("Berlin")
    assert found("lang:de") == found("berlin lang:German") == found("lang:DE-de") == found("-lang:en") == {german.pk}


@pytest.mark.parametrize("tag", ["nb-NO", "iw", "PT_br", "deu"])
def test_a_language_filter_finds_the_stories_that_were_stored_with_its_tag(tag):
    story = publish("Oslo", language=tag)
    publish("Oslo")
    assert found(f"lang:{tag}") == found(f"lang:{story.language}") == {story.pk}
