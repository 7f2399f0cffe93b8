"""Entity resolution: which records describe the same entity, and which of their values win.

Everything here is a pure function of the pages' claims and of the domain's identity rules. `store.entities` feeds it
from the ledger and saves the results.

- `clustering` groups records into entities, by a `comparison` of the values in their `match_profiles`.
- `merge` builds one entity from its members. Each member gives `candidate_values`, and `merge_policy` ranks them.
- `node_keys` gives a node the key by which it is found again, and a readable path for its IRI.
- `record_edits` turns a user's correction into claims.
"""
