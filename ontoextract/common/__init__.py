"""Small helpers that every layer uses, each defined once. None of them knows a domain.

`text` has spans and folding, `sentences` the end of a sentence, `urls` the normal form of a URL and "the same site",
`decoding` turns bytes into text, `safe_text` cleans text for output, and `extras` names optional dependencies.
"""
