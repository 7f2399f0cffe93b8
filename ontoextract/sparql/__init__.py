"""Running, guarding and replicating SPARQL queries."""
