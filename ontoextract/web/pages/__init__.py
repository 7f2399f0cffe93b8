"""The graph as linked data and as pages for people, for any domain: served, or written out as files."""
