"""Runs axe, the accessibility checker that `make axe` installs, on a page in a browser."""

import sys
from pathlib import Path

import pytest

AXE = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")
needs_axe = pytest.mark.skipif(not AXE.exists(), reason="no axe-core: install npm, and run `make axe`")


def serious_faults(page):
    """Return the serious and critical faults of the page as it is now, in the light and in the dark colours."""
    page.evaluate(AXE.read_text(encoding="utf-8"))
    faults = []
    for scheme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]})):
        page.emulate_media(color_scheme=scheme)
        # Preloading fetches the style sheets from a script, which the pages' policy forbids.
        options = {"preload": False, "resultTypes": ["violations"], **rules}
        violations = page.evaluate("async options => (await axe.run(options)).violations", options)
        faults += [
            f"{violation['id']} ({scheme}): {node['html']}: {node['failureSummary']}"
            for violation in violations
            for node in violation["nodes"]
            if node["impact"] in ("serious", "critical")
        ]
    return faults
