"""Keeping a copy of the graph in another SPARQL store."""
