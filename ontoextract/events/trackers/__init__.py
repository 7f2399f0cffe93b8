"""Reads and writes the YAML formats of deadline trackers.

Start at `tracker_export`, which merges events into one file (a new file is an empty one), or at `tracker_update`,
which brings a checkout up to date. `ccf_deadlines` and `ai_deadlines` know where each value belongs, `gap_filler` and
`updater` decide whether to write it, and `yaml_edits` changes the text without touching the other lines.
"""
