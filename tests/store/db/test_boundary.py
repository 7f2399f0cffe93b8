"""All of the ledger's SQL is in store/db."""

import ast
import re
from pathlib import Path

import ontoextract

PACKAGE = Path(ontoextract.__file__).parent
DB = PACKAGE / "store/db"
OWN_DATABASES = (PACKAGE / "search", PACKAGE / "sparql/replication")
"""These keep SQLite files of their own."""
ANY_SQL = re.compile(r"\b(SELECT\b[^?{]*\bFROM|INSERT (OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM|PRAGMA) ")


def breaches(path):
    has_own_database = any(path.is_relative_to(folder) for folder in OWN_DATABASES)
    tree = ast.parse(path.read_text(encoding="utf-8"))
    modules = {alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    if "ontoextract.store.db.connection" in modules or ("sqlite3" in modules and not has_own_database):
        yield "import"
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr == "_db" and getattr(node.value, "id", None) != "self":
            yield "connection"
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
        if is_text and "sqlite3" not in modules and ANY_SQL.search(node.value):
            yield "SQL"


def test_no_module_outside_reaches_the_connection_or_holds_sql():
    outside = [path for path in PACKAGE.rglob("*.py") if not path.is_relative_to(DB)]
    assert {str(path): found for path in outside if (found := list(breaches(path)))} == {}


def test_each_breach_is_found(tmp_path):
    (tmp_path / "bad.py").write_text('import sqlite3\nledger._db.execute("")')
    (tmp_path / "worse.py").write_text('query = "SELECT id FROM sources"')
    assert list(breaches(tmp_path / "bad.py")) == ["import", "connection"]
    assert list(breaches(tmp_path / "worse.py")) == ["SQL"]
