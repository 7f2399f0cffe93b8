"""Towns, regions and countries."""

from ontoextract.recognizers.places.place_finder import find_places

__all__ = ["find_places"]
