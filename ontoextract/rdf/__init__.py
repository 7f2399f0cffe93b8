"""RDF building blocks: namespaces, facts with their evidence, and reading and writing."""
