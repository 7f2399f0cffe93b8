"""The file `corrections.yml`: reading it, and changing one entry in it. docs/corrections-file.md describes it."""
