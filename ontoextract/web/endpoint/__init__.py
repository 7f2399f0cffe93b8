"""The SPARQL endpoint, and the stored queries as JSON or CSV.

Start at `sparql_endpoint`, which has the routes and runs the queries. `sparql_protocol` parses a request for it,
`stored_query_routes` adds `/queries`, and `query_route` has what all these routes share.
"""
