"""Join a town with the better-known one that says where it lies, as in "Bertinoro (near Bologna), Italy"."""

import re
from dataclasses import replace
from operator import attrgetter

from ontoextract.common.text import Span
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.places.gazetteer import NameKind
from ontoextract.recognizers.places.place_expressions import PlaceExpression
from ontoextract.recognizers.places.place_names import NameContext
from ontoextract.recognizers.scene import Scene

_MAX_GAP_CHARACTERS = 60
# A description or a distance may come before the cue: ", a hill town 30 km south of".
_BEFORE_CUE = re.compile(r"(?:(?:,| \(| [–-] ) ?(?:[a-zà-ÿ\d][a-zà-ÿ\d'-]*[ -]){0,6}| (?:[a-z]{2,4} ){0,2})\Z")


def join_landmarks(scene: Scene, context: NameContext, expressions: list[PlaceExpression]) -> list[PlaceExpression]:
    """Return the expressions, with each landmark either joined to the town before it or marked as one."""
    cues = {cue.end + 1: cue.start for cue in scene.find(WORDS.nearness)}
    joined: list[PlaceExpression] = []
    for expression in expressions:
        cue = cues.get(expression.start) if expression.candidates else None
        gap = _BEFORE_CUE.search(scene.page.text, max(cue - _MAX_GAP_CHARACTERS, 0), cue) if cue else None
        if gap is None:
            joined.append(expression)
        elif joined and joined[-1].end == gap.start() and joined[-1].country and joined[-1].town:
            joined.append(replace(expression, is_landmark=True))
        elif town := _town_before(context, gap.start(), joined[-1] if joined else None):
            while joined and joined[-1].end > town.start:
                joined.pop()
            joined.append(_located_by(town, expression))
        else:
            joined.append(expression)
    return joined


def _town_before(context: NameContext, end: int, last: PlaceExpression | None) -> PlaceExpression | None:
    """Return the town that ends at this offset. An unlisted one must be introduced as a place."""
    name = context.town_ending_at(end, is_all_capitals=False)
    if last and last.end == end and last.candidates and not context.is_in_longer_name(Span(last.start, end)):
        return last
    if name and (context.follows_locative(name.start) or context.is_in_banner(name.start)):
        return PlaceExpression(name.start, name.end, name)
    return None


def _located_by(town: PlaceExpression, landmark: PlaceExpression) -> PlaceExpression:
    """Return one expression for both, in the landmark's country unless the town is listed only elsewhere."""
    country = landmark.country or max(landmark.candidates, key=attrgetter("population")).country
    listed = tuple(other for other in town.candidates if other.name_kind != NameKind.UNRELATED)
    fitting = tuple(other for other in listed if other.country == country)
    if listed and not fitting and not landmark.country:
        return town
    return replace(landmark, start=town.start, town=town.town, candidates=fitting, country=country)
