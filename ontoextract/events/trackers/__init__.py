"""Exports events in the YAML formats of two deadline trackers, ccf-deadlines and ai-deadlines.

Start at `tracker_export`. An export always merges into a file, and a new file is an empty one. `ccf_deadlines` and
`ai_deadlines` know where each value belongs, `gap_filler` writes it, and `yaml_file` keeps the file's layout.
"""
