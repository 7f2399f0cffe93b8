"""The command line, bound by file modes even where the tests run as root."""

import os
import shutil

import pytest

from support.running import COMMAND


def unprivileged_command():
    """Root gives up its right to override file modes. It stays the owner, so it can still read the interpreter."""
    if os.geteuid():
        return COMMAND
    if not shutil.which("setpriv"):
        pytest.skip("root needs util-linux's setpriv to give up its privileges")
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all", *COMMAND]


def make_read_only(folder):
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o500 if path.is_dir() else 0o400)
