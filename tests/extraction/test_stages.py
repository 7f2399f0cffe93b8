from support.toy_domain import facts, reading, toy

from ontoextract.rdf.namespaces import WEB

BAKING = """
:bakeCue a ex:Concept ; ex:term "bake"@en .
:baking a ex:InformationExtractor ; ex:fills :time ; ex:context :bakeCue ; ex:datum :minutes ; ex:distance 30 .
"""
DISH = ":dish a ex:Field ; ex:wrapper :recipes ; ex:property :dish ."


def test_a_datum_alone_is_chosen_by_its_signals(tmp_path):
    domain = toy(
        tmp_path,
        """:any a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes ;
            ex:weighs [ ex:trait "heading" ; ex:weight 2 ] .""",
    )
    found = reading(domain, "<p>Rest 5 min</p><h2>Ready in 40 min</h2>")
    (evidence,) = [finding.evidence for finding in found.facts if finding.evidence]
    assert (evidence.quote, evidence.confidence) == ("Ready in 40 min", 0.95)
    assert evidence.reasons == (("start", 1), ("heading", 2))
    assert [(rival.value, rival.why) for rival in found.rivals] == [("5", "outscored")]


def test_a_context_must_be_near_and_within_the_sentence(tmp_path):
    domain = toy(tmp_path, BAKING)
    assert facts(domain, "Rest 5 min, then bake for 40 min.") == [("time", "40")]
    assert facts(domain, "Do not bake. Rest 5 min.") == []
    assert facts(domain, "Bake some bread to go with it while the soup simmers for 40 min.") == []


def test_a_region_between_two_facts(tmp_path):
    domain = toy(
        tmp_path,
        DISH
        + """:number a ex:DataExtractor ; ex:pattern "No\\\\. \\\\d+" .
        :title a ex:InformationExtractor ; ex:fills :dish ; ex:opener :number ; ex:closer :time .
        :any a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes .""",
    )
    assert facts(domain, "No. 7: leek soup - 25 min") == [("time", "25"), ("dish", "leek soup")]


def test_a_selector(tmp_path):
    domain = toy(
        tmp_path,
        DISH
        + """:marked a ex:DataExtractor ; ex:css ".dish" .
        :title a ex:InformationExtractor ; ex:fills :dish ; ex:datum :marked .""",
    )
    assert facts(domain, "<p>Try our <span class=dish>Leek\n <b>soup</b></span> today") == [("dish", "Leek soup")]


def test_fields_that_consult_each_other_settle(tmp_path):
    domain = toy(
        tmp_path,
        DISH
        + """:soup a ex:Concept ; ex:term "soup" .
        :title a ex:InformationExtractor ; ex:fills :dish ; ex:datum :soup ;
        ex:weighs [ ex:inLine :time ; ex:weight 1 ] .
        :any a ex:InformationExtractor ; ex:fills :time ; ex:datum :minutes ;
            ex:weighs [ ex:inLine :dish ; ex:weight 1 ] .""",
    )
    assert facts(domain, "<p>Bread: 90 min<p>Soup: 25 min") == [("time", "25"), ("dish", "Soup")]


def test_one_datum_serves_one_role(tmp_path):
    domain = toy(
        tmp_path,
        """:steps a ex:Field ; ex:wrapper :recipes ; ex:property :step ; ex:key ( facet:action ) ;
            ex:states [ :action facet:action ; :takes facet:value ] .
        :hot a ex:Concept ; ex:term "oven" . :cold a ex:Concept ; ex:term "cool" .
        :baking a ex:InformationExtractor ; ex:fills :steps ; ex:context :hot ; ex:datum :minutes ;
            ex:sets [ facet:action "bake" ] .
        :cooling a ex:InformationExtractor ; ex:fills :steps ; ex:context :cold ; ex:datum :minutes ; ex:score 2 ;
            ex:sets [ facet:action "cool" ] .""",
    )
    assert facts(domain, "Cool in the oven: 10 min") == [("action", "cool"), ("takes", "10")]


def test_a_rule_infers_and_inherits_the_quote(tmp_path):
    domain = toy(
        tmp_path,
        BAKING
        + """:needsOven a ex:Rule ; ex:wrapper :recipes ; ex:basis :time ;
            ex:construct "CONSTRUCT { ?it :tool 'oven' } WHERE { ?it :time [] }" .""",
    )
    inferred = reading(domain, "Bake 40 min").facts[-1]
    assert (inferred.value.value, inferred.evidence.quote) == ("oven", "Bake 40 min")
    assert inferred.evidence.extractor.value.endswith("needsOven")


def test_the_facts_confirm_or_withdraw_the_kind(tmp_path):
    domain = toy(
        tmp_path,
        BAKING + ":recipe ex:weighs [ ex:inPage :time ; ex:weight 3 ] ."
        " :other a ex:Case ; ex:concludes web:Junk ; ex:score 1 .",
    )
    assert reading(domain, "Bake 40 min").kind == WEB.Content
    withdrawn = reading(domain, "Walk 40 min")
    assert (withdrawn.kind, withdrawn.records) == (WEB.Junk, ())
