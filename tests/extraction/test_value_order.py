"""Values compare by their type."""

from itertools import pairwise

import pytest
from pyoxigraph import Literal
from support.toy_domain import facts, toy

from ontoextract.rdf.namespaces import XSD
from ontoextract.rdf.ordering import sort_key

ANY_TIME = ":any a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes"


@pytest.mark.parametrize(
    "rising",
    [
        ["-20", "-3", "0.25", "0.5", 7, "900", "1e3", "9,500.5", "10000", "12 000", "1.000.000"],
        ["Room 9", "room 10", "Suite 1"],
        ["$900", "$10,000"],
        ["2026-12-31", "2027-02-09", "2027-10-01"],
        [Literal(text, datatype=XSD.dateTime) for text in ("2027-03-06T08:00:00+09:00", "2027-03-05T23:59:00-12:00")],
    ],
)
def test_values_rise(rising):
    assert all(sort_key(lesser) < sort_key(greater) for lesser, greater in pairwise(rising))


def test_greatest_is_the_greatest_number(tmp_path):
    domain = toy(tmp_path, f'{ANY_TIME} ; ex:weighs [ ex:trait "greatest" ; ex:weight 1 ] .')
    assert facts(domain, "Rest 900 min, or 10000 min, or 95 min.") == [("time", "10000")]


def test_a_greater_number_revises_a_lesser(tmp_path):
    now = ':now a ex:Concept ; ex:term "now" . :time ex:revisesWhen [ ex:justBefore :now ] .'
    domain = toy(tmp_path, f"{ANY_TIME} . {now}")
    assert facts(domain, "Rest 90 min, now 100 min.") == [("time", "100")]


def test_numbers_are_put_in_order_by_size(tmp_path):
    domain = toy(
        tmp_path,
        """:time ex:key facet:step ; ex:order ( :rest :bake ) ; ex:disorderWeight -5 .
        :resting a ex:Concept ; ex:term "rest" .
        :baking a ex:Concept ; ex:term "bake" .
        :a a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes ; ex:requires [ ex:justBefore :resting ] ;
            ex:sets [ facet:step :rest ] .
        :b a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes ; ex:requires [ ex:justBefore :baking ] ;
            ex:sets [ facet:step :bake ] .""",
    )
    assert facts(domain, "Rest 20 min, bake 5 min or bake 100 min.") == [("time", "20"), ("time", "100")]
