"""The SPARQL endpoint, and the stored queries as JSON or CSV. Start at `sparql_endpoint`."""
