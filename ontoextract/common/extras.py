"""Shell commands to suggest to a user who lacks an optional dependency."""

import shlex
import sys

_REQUIREMENTS = {
    "cluster": ["distributed>=2025.1"],
    "learn": ["numpy>=2", "scipy>=1.13"],
    "render": ["playwright>=1.66.1"],
    "search": ["spacy>=3.8.4,<3.9"],
}
"""Each extra's requirements. A test keeps them equal to those in pyproject.toml."""


def python_command(*arguments: str) -> str:
    """Return a `python -m` command for the running interpreter: the one on PATH may be another environment's."""
    return shlex.join([sys.executable, "-m", *arguments])


def install_command(extra: str) -> str:
    """Return the command that installs an extra.

    It names the extra's own packages, so it works whether ontoextract came from a folder, a wheel or git.
    """
    return python_command("pip", "install", *_REQUIREMENTS[extra])
