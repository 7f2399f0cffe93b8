"""Find stored queries that would be rejected, or that use a term which the domain does not have."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pyoxigraph import NamedNode, Store

from ontoextract.authoring.checks.mistakes import Mistake, did_you_mean, nearest
from ontoextract.authoring.checks.term_checks import namespace_of
from ontoextract.common.decoding import decode
from ontoextract.domain.domain import COMMON_PREFIXES
from ontoextract.domain.stored_queries import parse_query
from ontoextract.errors import QueryError
from ontoextract.rdf.namespaces import local_name
from ontoextract.rdf.turtle import Triples
from ontoextract.sparql.query_guard import bad_syntax, refuse_service, refuse_updates

_BASE = "http://localhost/"
_PREFIX = re.compile(r"PREFIX\s+([\w-]*):\s*<([^>]*)>", re.IGNORECASE)
_NAME_OR_OTHER = re.compile(r"""<[^\s>]*>|"[^"\n]*"|'[^'\n]*'|#.*|(?P<prefix>[\w-]*):(?P<name>\w[\w-]*)""")


def check_query(path: Path, triples: Triples) -> Iterator[Mistake]:
    prefixes = COMMON_PREFIXES | triples.prefixes
    try:
        text = parse_query(decode(path.read_bytes())).text
        refuse_updates(text)
        refuse_service(text, _BASE, prefixes)
        Store().query(text, base_iri=_BASE, prefixes=prefixes)
    except SyntaxError:
        fault = bad_syntax(text, _BASE, prefixes)
        yield Mistake(path, text.count("\n", 0, fault.span[0]) + 1 if fault.span else 0, path.stem, f"is a {fault}")
    except (QueryError, OSError, RuntimeError) as error:
        yield Mistake(path, 0, path.stem, f"cannot be run: {error}")
    else:
        yield from _near_misses(path, text, prefixes | dict(_PREFIX.findall(text)), triples)


def _near_misses(path: Path, text: str, prefixes: Mapping[str, str], triples: Triples) -> Iterator[Mistake]:
    """Warn of terms that look misspelt. It is no error, since the graph also has terms that the domain does not."""
    terms = {term for triple in triples for term in triple if isinstance(term, NamedNode)}
    for found in _NAME_OR_OTHER.finditer(text):
        if (namespace := prefixes.get(found["prefix"])) and not namespace.startswith("http://www.w3.org/"):
            names = {local_name(term) for term in terms if namespace_of(term) == namespace}
            if found["name"] not in names and (meant := nearest(found["name"], names)):
                message = f"uses {found[0]}, which the domain never mentions" + did_you_mean(
                    f"{found['prefix']}:{meant}"
                )
                yield Mistake(path, text.count("\n", 0, found.start()) + 1, path.stem, message, is_warning=True)
