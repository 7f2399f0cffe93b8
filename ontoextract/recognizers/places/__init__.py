"""Towns, regions and countries."""

from ontoextract.recognizers.places.judging import find_places

__all__ = ["find_places"]
