"""Read HTML into a page draft. Start at `html_reader`; `line_builder` walks the tree."""
