"""Extraction: a `Page` and a `Domain` become facts with their evidence.

Start at `stages.extract_page`. It runs five stages, each in the module of its name: `classify`, `recognize`, `relate`,
`infer`, and `classify` again. `scoring/` weighs the candidates that `relate` proposes, and `choose` picks the winners.
"""
