"""Towns, regions and countries.

Start at `place_finder`. `place_names` finds the names that the `gazetteer` lists, and `place_expressions` combines
them, as in "Porto, Portugal".
"""

from ontoextract.recognizers.places.place_finder import find_places

__all__ = ["find_places"]
