"""Entity resolution: which records describe the same entity, and which of their values win.

Everything here is a pure function of the pages' claims and of the domain's identity rules. `store.entities` feeds it
from the ledger and saves the results.

- `resolution` groups records into entities, by a `comparison` of the values in their `match_profiles`.
  - Within a site, `site_grouping` does so from its `site_layout` and `site_editions`, weighing `site_signals`.
    `placements` then says how each page reads in its group.
  - Across sites, mails and lists, `clustering` does. It joins `clusters` along the edges of a `blocking_index`,
    after the `undisputed_joins`.
- `merge` builds one entity from its members. Each member gives `candidate_values`, and `value_contest` ranks them:
  `part_groups` puts parts in their groups, and `merge_policy` scores each value by its `value_traits`, which include
  the `source_kinds`. Among many pages, `repeated_values` leaves out the candidates that only repeat others.
- `node_keys` gives a node the key by which it is found again, and a readable path for its IRI.
- `record_edits` turns a user's correction into claims.
"""
