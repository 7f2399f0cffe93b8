"""Learn from a few labelled pages how fields are read: by which finders, and with which cues and weights.

Start at `learn_fields`.
"""
