import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustering.engine.summaries.headlines import present
from clustering.engine.text import chunk_table, languages
from clustering.engine.text.analysis import Analyser, Article, count_terms
from clustering.engine.text.languages import identify_languages
from clustering.engine.text.lexicon import Lexicon
from clustering.engine.text.words import LONGEST_WORD, split_terms, split_words
from scraper.parsing.languages import language_code

AWKWARD = st.text(
    st.sampled_from("aB1 ,.'’-é\u0301\u00ad\u00a0東京น้ำİ™…½\n") | st.characters(codec="utf-8"), max_size=60
)


def test_words_keep_numbers_and_abbreviations_whole():
    assert split_words("The U.S. mayor’s 1,500-strong, 6.8") == ["The", "U.S.", "mayor", "1,500", "strong", "6.8"]


def test_unspaced_scripts_give_pairs_and_marks_stay_with_their_letters():
    assert split_words("東京で地震 M7") == ["東京", "京で", "で地", "地震", "M7"]
    assert split_words("भारत में चुनाव") == ["भारत", "में", "चुनाव"]


def test_terms_ignore_case_inflection_accents_and_normal_form():
    assert split_terms("Floods U.S. Łódź cafés 1,500", "en") == split_terms("flooded u.s. lodz cafés 1500", "en")
    assert split_terms(unicodedata.normalize("NFD", "Việt bán"), "vi") == ["việt", "bán"]


@given(AWKWARD | st.text("aS1s.,’“(!' ", max_size=12), st.sampled_from(["en", "tr", "xx"]))
def test_the_lexicon_agrees_with_the_plain_splitter(text, language):
    lexicon = Lexicon()
    for _ in range(2):
        assert lexicon.join_terms(lexicon.tokenise(text, language)) == " ".join(split_terms(text, language))


def test_the_identifier_gives_the_codes_that_stories_store():
    nynorsk = "Regjeringa vil ikkje seie noko om kva som skjer med ferjene, og no ventar dei på eit svar frå fylket."
    assert identify_languages([nynorsk], []) == ["no"]
    codes = {languages._STORED_CODES.get(code, code) for code, _ in languages._identifier().rank("news")} - {"zxx"}
    assert {language_code(code) for code in codes} == codes


def test_a_doubtful_text_takes_the_usual_language_and_a_clear_one_keeps_its_own():
    texts = ["Ferry one", "🔥", "Die Bundesregierung hat am Dienstag einen neuen Haushalt beschlossen"]
    assert identify_languages(texts, ["en"] * 5) == ["en", "en", "de"]


@pytest.mark.parametrize(
    ("title", "headline"),
    [
        ("Ferry strike ends - The Harbour Times", "Ferry strike ends"),
        ("Ferry strike ends at last | Local news", "Ferry strike ends at last"),
        ("Ferry strike ends - for now", "Ferry strike ends - for now"),
    ],
)
def test_only_an_outlets_name_is_dropped_from_a_headline(title, headline):
    assert present(title, "", "harbourtimes.example").headline == headline


def test_an_extract_skips_bylines_notices_and_the_dateline():
    opening = "Ferry crews went back to work on Monday, Mr. Oke of the U.S. union said."
    text = f"By Ann Lee\nSign up for our ferry newsletter to get the news every morning.\nOBAN (Wire) - {opening}"
    assert present("Ferry strike ends", text, "").extract == opening
    assert present("Ferry strike ends", f"Aug. 22 (Wire) -- {opening}", "").extract == opening


def test_a_story_without_a_title_is_headed_by_its_opening_sentence():
    first, second = "Ferry crews went back to work on Monday after nine days.", "Pay will rise."
    assert present("", f"{first} {second}", "") == (first, second)


@given(st.lists(st.lists(AWKWARD | st.text("ab \t\x00\x1c.’s", max_size=40), max_size=5), max_size=4))
def test_a_batch_is_tokenised_as_its_texts_are_alone(batches):
    lexicon = Lexicon()
    for texts in batches * 2:
        for language in ("en", "tr"):
            assert lexicon.tokenise_all(texts, language) == [lexicon.tokenise(text, language) for text in texts]


def test_chunks_that_share_a_cell_or_a_beginning_are_told_apart(monkeypatch):
    monkeypatch.setattr(chunk_table, "_CELL_BITS", 1)
    table, text = chunk_table.ChunkTable(2), b"a a\0 ab abcdefghijklmnop abcdefghijklmnopq abcdefghijklmnoP"

    def ending(chunk):
        return bytes([len(chunk), chunk[-1]])

    for chunk in text.split() * 2:
        assert table.translate([chunk, text], ending, 0) == [ending(chunk), b"".join(map(ending, text.split()))]


def test_every_language_that_has_a_stemmer_is_stemmed():
    assert split_terms("Flooded harbours", "en") == ["flood", "harbour"]
    assert split_terms("Überschwemmte Häfen", "de") == ["uberschwemmt", "haf"]
    assert split_terms("затоплена гавань", "uk") == split_terms("Затоплені гавані", "uk")
    assert split_terms("Harbours", "xx") == split_terms("Harbours", "") == ["harbours"]


@pytest.mark.parametrize("letter", "aก東한ཀ1")
@pytest.mark.parametrize("tail", ["\u0e47", "\u0301", "\u0f77", "\u3099", "ﷲ", ",1"])
def test_no_word_is_endless(letter, tail):
    assert max(map(len, split_words((letter + tail * 3000) * 2))) <= LONGEST_WORD


@pytest.mark.parametrize("word", [lambda n: f"w{n % 900},", lambda n: chr(0x4E00 + n * n % 3001)])
def test_a_long_text_is_analysed_as_if_all_of_it_were_read(word):
    text = "".join(word(n) + " " * (word(n).isascii() or n % 50 == 0) for n in range(30_000))
    articles, analyser = [Article(1, "A title", text, "", "en", 0)], Analyser()
    cut, whole = analyser.analyse(articles), count_terms(articles, analyser.tokenise(articles))
    assert cut.entry_term.tolist() == whole.entry_term.tolist()
    assert cut.entry_counts.tolist() == whole.entry_counts.tolist()
    assert cut.fingerprints.tobytes() == whole.fingerprints.tobytes()
