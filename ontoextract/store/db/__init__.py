"""The ledger: the SQLite file that is the store's record. All of its SQL is in this package.

Start with schema.sql, which describes the tables, and `ledger.Ledger`, which has one attribute for each of them. The
queries are methods of the classes in the `*_tables` modules, and return typed rows. `codecs` defines how values are
serialised. To add a column: change schema.sql and the table's class, and append a step in `migrations`.
"""
