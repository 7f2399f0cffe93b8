"""The weights and thresholds of the built-in recognizers and stages, which `core/settings.ttl` defines and explains."""

import re
from dataclasses import dataclass, fields

from ontoextract.domain.extractors.signals import Resource
from ontoextract.rdf.namespaces import EX
from ontoextract.rdf.turtle import Triples


@dataclass(frozen=True)
class Settings:
    """The number of each `ex:Setting`, under its name in snake case."""

    variant_name_factor: float
    unrelated_name_factor: float
    named_country_factor: float
    page_language_factor: float

    min_population_alone: float
    min_population_with_support: float
    min_population_in_longer_name: float
    min_population_for_variant: float
    min_population_for_short_variant: float

    village_population: float
    city_population: float
    well_known_population: float
    district_ratio: float
    max_unlisted_towns: float

    small_population: float
    large_population: float

    cue_vote: float
    colon_vote: float
    section_heading_vote: float
    no_label_vote: float

    picked_score: float
    fills_pick_weight: float


def compile_settings(triples: Triples) -> Settings:
    iris = [EX[re.sub("_(.)", lambda match: match[1].upper(), field.name)] for field in fields(Settings)]
    settings = Settings(*(Resource(triples, iri).number(iri, EX.setTo) for iri in iris))
    if not 0 < settings.small_population < settings.large_population:
        raise triples.mistake(EX.smallPopulation, "must be above 0 and below ex:largePopulation")
    return settings
