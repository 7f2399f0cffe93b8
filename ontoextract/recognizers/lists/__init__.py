"""Lists that a cue introduces: below it, or in its own sentence."""

from ontoextract.recognizers.lists.below import find_lists
from ontoextract.recognizers.lists.inline import complete_enumeration

__all__ = ["complete_enumeration", "find_lists"]
