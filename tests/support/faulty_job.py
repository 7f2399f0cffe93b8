"""A job that worker processes can import."""

import os
import re

from ontoextract.errors import KnowledgeError


def shout(document):
    if document.content == b"crash":
        os._exit(1)
    if document.content == b"raise":
        raise IndexError("oops")
    if document.content == b"hang":
        re.match("(a+)+b", "a" * 99)
    if document.content == b"broken":
        raise KnowledgeError("broken Turtle")
    return document.content.upper()
