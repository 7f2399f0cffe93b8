"""Compile a domain's Turtle and SPARQL files into one immutable `Domain`.

Start at `domain.load_domain`. `folders` finds the files. `extractors/` compiles what says how pages are read, `graph/`
what describes the resulting graph, `crawl_rules` the agent and the prefilter, and `stored_queries` the queries.
These modules compile declarations and report their mistakes; higher packages apply them.
"""
