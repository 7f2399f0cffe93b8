"""`review --serve`: the review queue in a browser. Start with `review_server.py`."""
