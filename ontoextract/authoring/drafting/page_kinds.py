"""Draft the wrapper and the cases, which say what pages give a record."""

from collections import Counter
from collections.abc import Sequence

from pyoxigraph import Literal, NamedNode

from ontoextract.authoring.field_learning.labelled_pages import LabelledPage
from ontoextract.authoring.field_plans.field_terms import content_terms
from ontoextract.authoring.field_plans.kinds import TITLE
from ontoextract.authoring.field_plans.plan import FieldPlan, concept
from ontoextract.authoring.field_plans.schema import Schema
from ontoextract.authoring.field_plans.turtle_text import Description, TurtleText
from ontoextract.authoring.field_plans.wording import label_words, language_of, small_words
from ontoextract.domain.extractors.concepts import LINGUA_FRANCA
from ontoextract.rdf.namespaces import EX, RDF, WEB, WORDS, Namespace

_THRESHOLD = 1.5
_FIELD_WEIGHT, _TITLE_WEIGHT, _WORDS_WEIGHT = 1.0, 0.3, 0.6
_MARGIN = 100
"""Every page's fields are filled, since they decide its kind."""
_MAX_TYPICAL_WORDS = 30
_MIN_TELLTALE_LENGTH = 6


def wrapper_turtle(schema: Schema, class_: NamedNode, plans: Sequence[FieldPlan]) -> str:
    """Return the wrapper, the case against all pages, and the words that show a page to be in a label's language."""
    namespace = plans[0].namespace
    turtle = TurtleText(schema.triples.prefixes, str(namespace))
    turtle.comment("What is read. A page gives a record if the case for it, in pages.ttl, scores more than this one.")
    wrapper: Description = {EX.extracts: [class_], EX.reads: [WEB.Content], EX.margin: [_MARGIN]}
    turtle.describe(plans[0].wrapper, {RDF.type: [EX.Wrapper], **wrapper})
    turtle.describe(namespace.otherPage, {RDF.type: [EX.Case], EX.concludes: [WEB.Junk], EX.score: [_THRESHOLD]})
    labels = [*schema.labels(class_), *(label for plan in plans for label in plan.about.labels)]
    common = {word for label in labels if language_of(label) == LINGUA_FRANCA for word in label_words(label.value)}
    telltales = [
        Literal(word, language=language_of(label))
        for label in labels
        for word in label_words(label.value)
        if word not in common and len(word) >= _MIN_TELLTALE_LENGTH
    ]
    if telltales:
        turtle.comment("A form has few of the small words by which its language is known, so its labels count too.")
        turtle.describe(WORDS.telltale, {EX.term: list(dict.fromkeys(telltales))})
    return turtle.text()


def cases_turtle(schema: Schema, class_: NamedNode, plans: Sequence[FieldPlan], pages: Sequence[LabelledPage]) -> str:
    """Return the case for a page that gives a record: two fields are filled, or one and the ontology's words occur."""
    namespace: Namespace = plans[0].namespace
    turtle = TurtleText(schema.triples.prefixes, str(namespace))
    turtle.comment("A page gives a record if it fills two fields, or one and has words of the ontology.")
    labels = [plan.name("label") for plan in plans]
    turtle.describe(namespace.ownWord, concept(content_terms(schema.labels(class_), set()), labels))
    titles = [plan for plan in plans if plan.about.kind == TITLE and len(plans) > 1]
    signals = [
        {EX.inPage: [plan.iri], EX.weight: [_TITLE_WEIGHT if plan in titles else _FIELD_WEIGHT]} for plan in plans
    ]
    signals.append({EX.inPage: [namespace.ownWord], EX.weight: [_WORDS_WEIGHT]})
    # With examples, one filled field is enough to make a page a wanted one, whatever its words.
    score = _WORDS_WEIGHT if pages and len(plans) <= 2 else 0.0
    case: Description = {RDF.type: [EX.Case], EX.concludes: [WEB.Content], EX.score: [score], EX.weighs: signals}
    turtle.describe(namespace.ownPage, case)
    typical, untypical = _typical_words(pages)
    if typical:
        turtle.comment("Words that only the wanted examples have. A page without them must fill more fields.")
        turtle.describe(namespace.typicalWord, concept(typical))
        filled = min((sum(map(bool, page.label.fields.values())) for page in untypical), default=len(plans))
        weight = max(filled * _FIELD_WEIGHT - _THRESHOLD - _WORDS_WEIGHT, 0.0)
        lacks = {EX.unless: [{EX.inPage: [namespace.typicalWord]}], EX.weight: [weight]}
        turtle.describe(namespace.otherPage, {EX.weighs: [lacks]})
    return turtle.text()


def gives_record(page: LabelledPage) -> bool:
    return page.label.kind == "content" if page.label.kind else any(page.label.fields.values())


def _typical_words(pages: Sequence[LabelledPage]) -> tuple[list[Literal], list[LabelledPage]]:
    """Return frequent words of the wanted pages that no other example has, and the wanted pages without any."""
    stems = {
        page: content_terms(
            [Literal(word, language=page.language) for word in page.page.text.lower().split()],
            set(small_words(page.language)),
        )
        for page in pages
    }
    wanted = [page for page in pages if gives_record(page)]
    others = {stem for page in pages if page not in wanted for stem in stems[page]}
    counts = Counter(stem for page in wanted for stem in stems[page] if stem not in others)
    typical = [stem for stem, count in counts.most_common(_MAX_TYPICAL_WORDS) if count >= max(len(wanted) / 4, 2)]
    return typical if others else [], [page for page in wanted if set(typical).isdisjoint(stems[page])]
