"""What the commands print. Start with `terminal.py`, which has the streams, the progress bar and the exit statuses.

Only `terminal.py` and `summaries.py` are quick to import. The other modules need rich, so commands import them late.
"""
