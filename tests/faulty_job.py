"""A job that worker processes can import."""

import os


def shout(document):
    if document.content == b"crash":
        os._exit(1)
    if document.content == b"raise":
        raise IndexError("oops")
    return document.content.upper()
