"""Tools for the author of a domain: `scaffold` writes one, `checks/` finds its mistakes, `evaluation/` measures it,
`learning/` proposes cues and weights, and `induction/` proposes site wrappers.
"""
