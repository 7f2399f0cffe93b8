"""The store's entities: keeping them in step with the pages' claims, and reading them back.

The decisions are made by the pure functions of `ontoextract.identity`. This package gives them their input from the
ledger, and saves what they decide. When a page is ingested:

1. `members` saves the page's records. `backlog` runs the other steps later, for all pages since the last snapshot.
2. `grouping` assigns them, and the records near them, to entities, and stores their placements. `iris` mints the IRIs.
3. `descriptions` merges each affected entity and saves it with its evidence, its `history` and its `joins`.
4. `shared_nodes` saves the people, places and other nodes that entities have in common.

`identifier_links` merges the shared nodes that have one identifier.
`spellings` merges those that are spellings of one organisation, and `named_nodes` gives that its name.
`merged_records` reads the result from a snapshot.
"""
