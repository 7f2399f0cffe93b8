"""The store's entities: keeping them in step with the pages' claims, and reading them back.

The decisions are made by the pure functions of `ontoextract.identity`. This package gives them their input from the
ledger, and saves what they decide. When a page is ingested:

1. `members` saves the page's records.
2. `grouping` assigns them, and the records near them, to entities, and stores their placements. `iris` mints the IRIs.
3. `descriptions` merges each affected entity and saves it with its evidence, its `history` and its `joins`.

`backlog` postpones steps 2 and 3 for large entities, and `identifier_links` merges nodes that share an identifier.
`spellings` merges those that are spellings of one organisation, and `named_nodes` gives that its name.
`merged_records` reads the result from a snapshot.
"""
