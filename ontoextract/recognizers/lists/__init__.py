"""Lists that a cue introduces: below it, or in its own sentence."""

from ontoextract.recognizers.lists.list_finder import complete_enumeration, find_lists

__all__ = ["complete_enumeration", "find_lists"]
