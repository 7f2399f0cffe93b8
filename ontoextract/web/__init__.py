"""The HTTP server, and the same pages written out as static files.

`server` assembles the application from `endpoint` (SPARQL and stored queries), `query_page` and `page_routes`, and
`static_site` writes the files. Both take their content from `pages`, which suits any domain, and from `event_pages`,
which adds the pages about scientific events.
"""
