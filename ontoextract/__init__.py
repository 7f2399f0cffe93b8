"""Read pages into a validated knowledge graph, guided by an ontology."""
