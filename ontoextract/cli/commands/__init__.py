"""The commands, in one module for each section of `--help`.

A command is a function whose docstring is its help. It imports its service when it runs, so that `--help` stays fast.
"""
