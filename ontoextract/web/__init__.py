"""How the graph is asked: stored queries, local and remote SPARQL, and the server."""
