"""The graph as linked data and as HTML, for any domain. It knows no web framework, so a static export can use it too.

Start at `site`, which maps each path to a response. It reads one snapshot through `site_data`, and renders the Jinja
files in `templates/`. The other modules each supply one kind of content.
"""
