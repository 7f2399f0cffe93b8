"""Tools for the author of a domain: `scaffold` writes one, `checks/` finds its mistakes, `evaluation/` measures it,
`learning/` proposes cues and weights, and `induction/` proposes site wrappers.

`drafting/` writes one from an ontology, with the fields that `field_plans/` drafts and `field_learning/` learns.
"""
