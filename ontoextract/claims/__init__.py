"""Turn a page's extracted facts into claims: masked, validated with SHACL, and named in the source's own graph.

Start at `claims.make_claims`. `validation` decides what is withheld, `provenance` writes claims as RDF with their
evidence, and `record_views` shows them as JSON.
"""
