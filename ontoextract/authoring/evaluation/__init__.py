"""`evaluate`: measure extraction against labelled pages. Start at `evaluate.compare`."""
