"""The YAML of two deadline trackers. Writing a new file is merging into an empty one."""
