"""What to tell a user who lacks an optional part."""

import shlex
import sys

_PACKAGES = {"cluster": "distributed>=2025.1", "learn": "scipy>=1.11", "search": "spacy>=3.8,<3.9"}
"""As in pyproject.toml; a test holds the two together."""


def python_command(*arguments: str) -> str:
    """With the interpreter that runs us, since the one on the path may belong to another environment."""
    return shlex.join([sys.executable, "-m", *arguments])


def install_command(extra: str) -> str:
    """Names the extra's own package, so it works whether we came from a folder, a wheel or git."""
    return python_command("pip", "install", _PACKAGES[extra])
