"""The file `corrections.yml`: reading it, and changing one entry in it. docs/watching.md describes it."""
