"""Which spellings name the same organisation, for any class that has a `rec:namedBy`.

`vocabulary` reduces a name to a key. `affiliation` finds the organisation in a text that also has departments and an
address. `register_matching` looks it up in a register such as ROR, and `name_clusters` groups all of a store's
spellings.
"""
