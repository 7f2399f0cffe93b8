"""Lists that a cue introduces, below it or in its own sentence.

Start at `list_finder`. `list_layouts` decides which lines make up a list, and `list_items` cleans the items.
"""

from ontoextract.recognizers.lists.list_finder import complete_enumeration, find_lists

__all__ = ["complete_enumeration", "find_lists"]
