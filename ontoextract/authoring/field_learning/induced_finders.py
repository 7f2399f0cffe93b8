"""Induce finders from labelled values, for what no ready-made one finds: codes, small sets of values and phrases.

A word that delimits a phrase must do so on two pages. A finder made of single sightings would fit the examples
perfectly, and be chosen over one that also works on other pages.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from ontoextract.authoring.field_learning.labelled_pages import LabelledPage
from ontoextract.authoring.field_plans.kinds import Source
from ontoextract.authoring.field_plans.plan import FieldPlan, call, concept, pattern
from ontoextract.authoring.field_plans.turtle_text import Description
from ontoextract.authoring.field_plans.wording import small_words, stem_term
from ontoextract.common.text import WORD, Span, fold, letters, words
from ontoextract.rdf.namespaces import DATA, DRAFT, EX, RDF, local_name

KNOWN_VALUES = "known"
"""The name of the source that lists the labelled values."""
_MIN_PAGES = 2
_MIN_SHARE_OF_CODES = 0.6
_MIN_SHARE_OF_REPEATS = 0.5
_MAX_CODE_LENGTH = 30
_MAX_CODE_SHAPES = 3
_MAX_TERMS_PER_MEMBER = 3
_CODE_PART = re.compile(r"[A-Z]+|[a-z]+|\d+|.")
_INNER_MARK = re.compile(r"(?<=\w)[,:&](?= )|(?<= )[&–-](?= )")
_BEFORE, _AFTER = re.compile(r"(\w+)[ :]+\Z"), re.compile(r" (\w+)")

_Induced = Iterator[tuple[Source | None, dict[NamedNode, Description]]]


class _Sighting(NamedTuple):
    """A labelled value in its page's text."""

    page: LabelledPage
    text: str
    before: str
    after: str


def with_induced_finders(plan: FieldPlan, pages: Sequence[LabelledPage]) -> tuple[FieldPlan, list[Source]]:
    """Return the plan with further finders, and the sources that use them."""
    if plan.about.members:
        return replace(plan, finders=plan.finders | dict(_member_terms(plan, pages))), []
    if not plan.about.kind.is_text:
        return plan, []
    seen = [_sighting(page, span) for page in pages for span in page.occurrences(plan.about.key)]
    finders, sources = dict(plan.finders), []
    for source, declared in (*_code(plan, seen), *_value_set(plan, pages), *_runs(plan, seen), *_regions(plan, seen)):
        finders |= declared
        sources += [source] if source else []
    return replace(plan, finders=finders), sources


def _sighting(page: LabelledPage, span: Span) -> _Sighting:
    text = page.page.text
    before, after = _BEFORE.search(text, max(span.start - 30, 0), span.start), _AFTER.match(text, span.end)
    return _Sighting(page, page.page[span], before[1].lower() if before else "", after[1].lower() if after else "")


def _recurring(found: Iterable[tuple[LabelledPage, str]]) -> list[Literal]:
    """Return a term for each word that is found on enough pages."""
    terms = ((page, Literal(stem_term(word, page.language), language=page.language)) for page, word in found if word)
    counts = Counter(term for _, term in dict.fromkeys(terms))
    return [term for term, count in counts.most_common() if count >= _MIN_PAGES]


def _code(plan: FieldPlan, seen: list[_Sighting]) -> _Induced:
    """Generalise values such as "AB-1234" into a pattern: the same runs of capitals, letters, digits and marks."""
    values = list(dict.fromkeys(one.text for one in seen))
    codes = [one for one in values if len(one) <= _MAX_CODE_LENGTH and one.count(" ") < 2 and not one.istitle()]
    codes = [one for one in codes if any(map(str.isdigit, one)) or one.isupper()]
    if not codes or len(codes) < _MIN_SHARE_OF_CODES * len(values):
        return
    shapes: dict[tuple[str, ...], list[list[str]]] = {}
    for parts in map(_CODE_PART.findall, codes):
        shapes.setdefault(tuple(map(_character_class, parts)), []).append(parts)
    options = ["".join(map(_run_pattern, shape, zip(*found, strict=True))) for shape, found in shapes.items()]
    marks = "".join(sorted({mark for one in codes for mark in one if mark in "./_"})) + "-"
    # So many shapes mean that the next page will have yet another.
    mixed = rf"(?=[\w{marks}]{{0,30}}\d)(?=[\w{marks}]{{0,30}}[A-Z])[A-Z\d]\w*+(?:[{marks}]\w++)*+"
    is_varied = len(options) > _MAX_CODE_SHAPES or any(len(found) < _MIN_PAGES for found in shapes.values())
    if all(" " not in one and not one.isalpha() for one in codes) and is_varied:
        options = [mixed, *(option for option in options if "[A-Z]" not in option)]
    name = plan.name("code")
    expression = rf"(?<![\w/-])(?:{'|'.join(sorted(options, key=len, reverse=True))})(?!\w|[/-]\w)"
    yield Source("code", name), {name: pattern(expression)}


def _character_class(part: str) -> str:
    if part.isdigit() or (part.isascii() and part.isalpha()):
        return r"\d" if part.isdigit() else "[A-Z]" if part.isupper() else "[a-z]"
    return re.escape(part)


def _run_pattern(class_: str, parts: tuple[str, ...]) -> str:
    if class_ not in (r"\d", "[A-Z]", "[a-z]"):
        return class_
    least, most = min(map(len, parts)), max(map(len, parts))
    if least == most and len(parts) > _MIN_PAGES:
        return f"{class_}{{{most}}}"
    return f"{class_}{{{max(least - 1, 1)},{most + 1}}}"


def _value_set(plan: FieldPlan, pages: Sequence[LabelledPage]) -> _Induced:
    """List the values, if most of them recur."""
    values = [value for page in pages for value in page.values(plan.about.key)[: None if plan.many else 1]]
    counts = Counter(map(letters, values))
    if not values or sum(count for count in counts.values() if count > 1) < _MIN_SHARE_OF_REPEATS * len(values):
        return
    members: dict[NamedNode, Description] = {}
    for value in {letters(value): value for value in values if letters(value)}.values():
        *leading, last = WORD.findall(value.lower())
        term = Literal(" ".join([*leading, stem_term(last, pages[0].language)]), language=pages[0].language)
        members[plan.name(f"is-{'-'.join(words(value))}")] = {**concept([term]), EX.means: [Literal(value)]}
    known = replace(plan, finders=members)
    members |= dict(_member_terms(known, pages))
    name = plan.name(KNOWN_VALUES)
    yield Source(KNOWN_VALUES, name), {**members, name: concept([], list(members))}


def _member_terms(plan: FieldPlan, pages: Sequence[LabelledPage]) -> Iterator[tuple[NamedNode, Description]]:
    """Give a member that pages do not call by its label the words that those pages have, and no others do."""
    stems = {page: _content_stems(page, Span(0, len(page.page.text))) for page in pages}
    for iri, declared in plan.finders.items():
        for meaning in (one for one in declared.get(EX.means, ()) if isinstance(one, NamedNode | Literal)):
            name = letters(local_name(meaning) if isinstance(meaning, NamedNode) else meaning.value)
            own = [page for page in pages if name in map(letters, page.values(plan.about.key))]
            terms = [one for one in declared[EX.term] if isinstance(one, Literal)]
            starts = [letters(one.value) for one in terms]
            missed = [page for page in own if not any(start in letters(page.page.text) for start in starts)]
            elsewhere = {stem for page in pages if page not in own for stem in stems[page]}
            for _ in range(_MAX_TERMS_PER_MEMBER):
                counts = Counter(stem for page in own for stem in stems[page] if stem not in elsewhere)
                useful = (stem for stem, _ in counts.most_common() if any(stem in stems[page] for page in missed))
                if (best := next(useful, None)) is None or counts[best] < _MIN_PAGES or len(own) == len(pages):
                    break
                terms.append(best)
                missed = [page for page in missed if best not in stems[page]]
            yield iri, {**declared, EX.term: terms}


def _content_stems(page: LabelledPage, span: Span) -> dict[Literal, None]:
    found = (word for word in WORD.findall(page.page[span]) if word.islower() and len(word) > 2)
    telling = (word for word in found if fold(word) not in small_words(page.language))
    return dict.fromkeys(Literal(stem_term(word, page.language), language=page.language) for word in telling)


def _runs(plan: FieldPlan, seen: list[_Sighting]) -> _Induced:
    """Yield runs of words, or of capitalised ones, that end at small words and at those that stand beside values."""
    inside = {word for one in seen for word in WORD.findall(one.text.lower())}
    beside = ((one.page, word) for one in seen for word in (one.before, one.after) if word.isalpha())
    edges = _recurring((page, word) for page, word in beside if word not in {*inside, *small_words(page.language)})
    edge, stop, link = plan.name("edge"), plan.name("stop"), plan.name("link")
    others = (plan.name("cue"), DATA.properName, DATA.number)
    shared = {
        edge: concept(edges, [DRAFT.smallWord]),
        stop: {RDF.type: [EX.DataExtractor], EX.anyOf: [edge, DATA.date, DATA.time]},
        plan.name("wordStop"): {RDF.type: [EX.DataExtractor], EX.anyOf: [stop, *others]},
    }
    yield None, shared
    links = sorted({one for sighting in seen for one in _links(sighting)}, key=lambda one: (-len(one), one))
    if links:
        yield None, {link: pattern("|".join(rf"\b{one}\b" if one[0].isalpha() else one for one in links))}
    options = [("name", DRAFT.capitalisedWord, stop), ("phrase", DRAFT.word, stop)]
    options.append(("plainPhrase", DRAFT.word, plan.name("wordStop")))
    for role, part, stops in options:
        for name, joint in ((role, None), (f"{role}WithLinks", link))[: 1 + bool(links)]:
            yield Source(name, plan.name(name)), {plan.name(name): call("runs", part=part, stop=stops, link=joint)}
    # A title keeps its capitalised small words: "The Long Road".
    titled = call("runs", part=DRAFT.capitalisedWord, stop=DATA.date, link=link if links else None)
    yield Source("capitals", plan.name("capitals")), {plan.name("capitals"): titled}


def _links(sighting: _Sighting) -> Iterator[str]:
    """Yield the marks and the runs of small words inside a value."""
    yield from _INNER_MARK.findall(sighting.text)
    small = small_words(sighting.page.language)
    for is_small, group in groupby(sighting.text.split()[1:-1], lambda word: word.islower() and fold(word) in small):
        if is_small:
            yield " ".join(group)


def _regions(plan: FieldPlan, seen: list[_Sighting]) -> _Induced:
    """Yield the text from a word that opens values to the end of the clause or sentence, or a word that closes them."""
    openers = _recurring((one.page, one.before) for one in seen)
    if not openers:
        return
    inside = {word for one in seen for word in WORD.findall(one.text.lower())}
    closers = _recurring((one.page, one.after) for one in seen if one.after not in inside)
    opener, closer, end = plan.name("opener"), plan.name("closingWord"), plan.name("closer")
    yield Source("clause", opener, closer=DRAFT.clauseEnd), {opener: concept(openers)}
    yield Source("sentence", opener, closer=DRAFT.sentenceEnd), {}
    if closers:
        ends: Description = {RDF.type: [EX.DataExtractor], EX.anyOf: [closer, DRAFT.clauseEnd]}
        yield Source("region", opener, closer=end), {closer: concept(closers), end: ends}
