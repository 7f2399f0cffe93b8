"""Run the command line in a subprocess."""

import re
import subprocess
import sys
from contextlib import contextmanager

COMMAND = [sys.executable, "-m", "ontoextract"]


def ontoextract(*arguments, input=None, cwd=None):
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, input=input or "", cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert "Traceback" not in done.stderr, done.stderr
    return done


@contextmanager
def serving(store, *options, command=COMMAND, env=None):
    """Start `serve`, and yield the URL of its SPARQL endpoint."""
    command = [*command, "serve", "--store", str(store), "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as server:
        try:
            # A notice, such as that of an upgrade, may come before the address.
            addresses = (re.search(r"http://\S+?:\d+", line) for line in server.stderr)
            yield next(filter(None, addresses))[0] + "/sparql"
        finally:
            server.terminate()
