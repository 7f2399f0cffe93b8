"""Shortcuts: single values that a record copies from one of its parts, as the domain's shapes declare."""

from dataclasses import dataclass

from pyoxigraph import NamedNode, QuerySolutions, Store

from ontoextract.rdf.facts import REC, Fact, Facts
from ontoextract.rdf.turtle import Term, Triples


@dataclass(frozen=True)
class Shortcut:
    property: NamedNode
    query: str
    case: Term | None
    copies: NamedNode
    among: NamedNode | None
    case_is: NamedNode | None


Picks = dict[tuple[NamedNode, NamedNode], NamedNode]
"""The part that each record picks for each shortcut."""


class Shortcuts:
    def __init__(self, declarations: Triples) -> None:
        self._prefixes = declarations.prefixes
        compiled = (self._compile(term, declarations) for term in declarations.subjects(REC.choice))
        self._shortcuts = {shortcut.property: shortcut for shortcut in compiled}
        self.properties = frozenset(self._shortcuts)

    def __getitem__(self, property_: NamedNode) -> Shortcut:
        return self._shortcuts[property_]

    def _compile(self, term: Term, declarations: Triples) -> Shortcut:
        choice, copies = declarations.objects(term, REC.choice)[-1], declarations.one(term, REC.copies)
        if not isinstance(term, NamedNode) or not isinstance(copies, NamedNode):
            raise declarations.mistake(term, "must be a property, and name with rec:copies the one that it copies")
        query = declarations.text(choice, REC.select)
        try:
            rows = Store().query(query, prefixes=self._prefixes)
        except SyntaxError as error:
            raise declarations.mistake(choice, f"needs a sound rec:select: {error}".splitlines()[0]) from error
        if not isinstance(rows, QuerySolutions) or not {"this", "part"} <= {name.value for name in rows.variables}:
            raise declarations.mistake(choice, "must select ?this and ?part")
        among, case_is = declarations.named(choice, REC.among), declarations.named(choice, REC.caseIs)
        return Shortcut(term, query, declarations.one(term, REC.case), copies, among, case_is)

    def pick(self, facts: Facts) -> Picks:
        queries = {shortcut.query for shortcut in self._shortcuts.values()} if facts else ()
        chosen = {query: self._choose(query, facts.store) for query in queries}
        return {
            (record, shortcut.property): part
            for shortcut in self._shortcuts.values()
            for record, part in chosen.get(shortcut.query, {}).get(shortcut.case, {}).items()
        }

    def derive(self, facts: Facts, picks: Picks | None = None) -> Facts:
        """The facts with their shortcuts made anew. Each has the evidence of the value that it copies."""
        derived = [
            Fact(record, shortcut, fact.value, fact.evidence)
            for (record, shortcut), part in (self.pick(facts) if picks is None else picks).items()
            for fact in facts.get(part, self[shortcut].copies)[:1]
        ]
        return Facts([*(fact for fact in facts if fact.property not in self.properties), *derived])

    def _choose(self, query: str, store: Store) -> dict[Term | None, dict[NamedNode, NamedNode]]:
        """For each case and record, the first part that the query lists."""
        rows = store.query(query, prefixes=self._prefixes)
        assert isinstance(rows, QuerySolutions)
        chosen: dict[Term | None, dict[NamedNode, NamedNode]] = {}
        for row in rows:
            chosen.setdefault(row["case"], {}).setdefault(row["this"], row["part"])
        return chosen
