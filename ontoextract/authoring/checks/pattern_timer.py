"""A script that runs patterns on texts. The system ends it when one search takes too long, whatever `re` is doing.

It reads a JSON list of [pattern, texts], and prints the index of each pattern and text before it tries them.
"""

import json
import re
import signal
import sys

MAX_SECONDS = 1.0
"""CPU time, so that a busy machine gives the same result."""

if __name__ == "__main__":
    for index, (source, texts) in enumerate(json.load(sys.stdin)):
        pattern = re.compile(source)
        for number, text in enumerate(texts):
            print(index, number, flush=True)
            signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS)
            pattern.findall(text)
    signal.setitimer(signal.ITIMER_PROF, 0)
