"""Shortcuts: single values that a record copies from one of its parts, as the domain's shapes declare."""

from dataclasses import dataclass

from pyoxigraph import NamedNode, QuerySolutions, Store

from ontoextract.graph.facts import REC, Fact, Facts
from ontoextract.knowledge.turtle import Term, Triples


@dataclass(frozen=True)
class _Shortcut:
    property: NamedNode
    query: str
    case: Term | None
    copies: NamedNode


class Shortcuts:
    def __init__(self, declarations: Triples) -> None:
        self._prefixes = declarations.prefixes
        self._shortcuts = [self._compile(term, declarations) for term in declarations.subjects(REC.choice)]
        self.properties = frozenset(shortcut.property for shortcut in self._shortcuts)

    def _compile(self, term: Term, declarations: Triples) -> _Shortcut:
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
        return _Shortcut(term, query, declarations.one(term, REC.case), copies)

    def derive(self, facts: Facts) -> Facts:
        """The facts with their shortcuts made anew. Each has the evidence of the value that it copies."""
        stated = [fact for fact in facts if fact.property not in self.properties]
        if not stated or not self._shortcuts:
            return Facts(stated)
        chosen = {query: self._choose(query, facts.store) for query in {it.query for it in self._shortcuts}}
        derived = [
            Fact(record, shortcut.property, fact.value, fact.evidence)
            for shortcut in self._shortcuts
            for record, part in chosen[shortcut.query].get(shortcut.case, {}).items()
            for fact in facts.get(part, shortcut.copies)[:1]
        ]
        return Facts([*stated, *derived])

    def _choose(self, query: str, store: Store) -> dict[Term | None, dict[NamedNode, NamedNode]]:
        """For each case and record, the first part that the query lists."""
        rows = store.query(query, prefixes=self._prefixes)
        assert isinstance(rows, QuerySolutions)
        chosen: dict[Term | None, dict[NamedNode, NamedNode]] = {}
        for row in rows:
            chosen.setdefault(row["case"], {}).setdefault(row["this"], row["part"])
        return chosen
