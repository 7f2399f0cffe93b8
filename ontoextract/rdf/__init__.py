"""RDF building blocks that know no domain.

Start at `facts`, which defines the `Fact` and `Evidence` that every stage from extraction on passes around.
`turtle` reads a domain's files, `serialization` reads and writes data, and `namespaces` holds the vocabularies.
"""
