"""Names in running text. `name_runs` finds where each starts and ends, and `organisation_finder` says what it is."""
