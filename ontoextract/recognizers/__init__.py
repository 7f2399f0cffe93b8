"""The named functions that find data in a page."""
