"""Cuts a typed query into operators, brackets and conditions."""

import re
from collections.abc import Iterator
from datetime import tzinfo

from clustering.engine.text.words import split_words
from clustering.search.filters import EXAMPLES, read_filter
from clustering.search.query import Node, Phrase, QueryError

OPERATORS = {"AND", "OR", "NOT"}
# Phones and word processors turn typed quotes into their language's own.
QUOTED = r"""["“”„][^"“”„]*["“”] | «[^»]*» | 「[^」]*」"""
TOKEN = re.compile(
    rf"""
      (?P<bracket> [()] )
    | (?P<minus> -(?=[\w("“„«「]) )
    | (?P<filter> (?a:{"|".join(EXAMPLES)}) ) : (?P<value> {QUOTED} | [^\s()]* )
    | (?P<quoted> {QUOTED} )
    | (?P<plain> [^\s()]+? ) (?= [\s()“„«「] | "[^"\s][^"]*"(?!\w) | $ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Inside a word or after a number, a straight quote is spelling or inches.
STRAY_QUOTE = re.compile(r'^"|(?<!\d)"\W*$')
FULL_WIDTH_SYNTAX = str.maketrans("（）：＂", '():"')


def read_tokens(text: str, zone: tzinfo) -> Iterator[str | Node]:
    """Yields operators and brackets as strings, and conditions as nodes. Bare punctuation yields nothing."""
    for token in TOKEN.finditer(" ".join(text.translate(FULL_WIDTH_SYNTAX).split())):
        typed = token[0]
        if token["bracket"] or token["minus"] or typed in OPERATORS:
            yield "NOT" if token["minus"] else typed
            continue
        unquoted = token["plain"] or token["value"] or ""
        if STRAY_QUOTE.search(unquoted) and not re.fullmatch(QUOTED, unquoted, re.VERBOSE):
            raise QueryError(f'The quotation mark in {typed} has no partner. Put " at both ends of the phrase.')
        # A pasted headline such as "Source: talks to resume" holds no filter.
        if token["filter"] and (token["value"] or typed.islower()):
            yield read_filter(token["filter"].lower(), token["value"].strip('"“”„«»「」 ,;.'), zone)
        elif words := split_words(typed):
            yield Phrase(tuple(words))
