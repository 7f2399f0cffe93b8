"""pyproject.toml and the two constraints files agree with each other, and with what the package imports."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
FOR_USERS = [*PROJECT["dependencies"], *EXTRAS["cluster"], *EXTRAS["learn"], *EXTRAS["render"], *EXTRAS["search"]]
NEWEST = (ROOT / "constraints.txt").read_text()
LOWEST = (ROOT / "constraints-lowest.txt").read_text()
USED_WITHOUT_IMPORT = {"httptools", "tzdata", "uvloop"}


def by_name(lines):
    requirements = [Requirement(line) for line in lines if line and not line.startswith("#")]
    return {canonicalize_name(requirement.name): requirement for requirement in requirements}


def version(requirement, operator):
    (found,) = (Version(clause.version) for clause in requirement.specifier if clause.operator == operator)
    return found


def test_the_lowest_pins_are_the_lower_bounds():
    direct = by_name(LOWEST.partition("# Indirect")[0].splitlines())
    bounds = {name: version(requirement, ">=") for name, requirement in by_name(FOR_USERS).items()}
    assert {name: version(pin, "==") for name, pin in direct.items()} == bounds


def test_the_newest_pins_cover_all_that_is_declared():
    pins = by_name(NEWEST.splitlines())
    declared = by_name([*(line for extra in EXTRAS.values() for line in extra), *FOR_USERS])
    del declared["ontoextract"]
    for name, requirement in declared.items():
        assert version(pins[name], "==") in requirement.specifier, name


def test_both_files_spell_a_name_alike_so_that_the_makefile_can_merge_them():
    newest, lowest = by_name(NEWEST.splitlines()), by_name(LOWEST.splitlines())
    assert [name for name in newest.keys() & lowest.keys() if newest[name].name != lowest[name].name] == []


def test_what_is_declared_is_what_is_imported():
    modules = set()
    for path in (ROOT / "ontoextract").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    providers = packages_distributions()
    declared = by_name(FOR_USERS).keys()
    imported = set()
    for module in modules - sys.stdlib_module_names - {"ontoextract"}:
        names = {canonicalize_name(name) for name in providers.get(module, [module])} & declared
        assert names, f"{module} is imported, but not declared"
        imported |= names
    assert declared - imported == USED_WITHOUT_IMPORT
