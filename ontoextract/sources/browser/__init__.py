"""Renders pages in a Chromium that has no network of its own. Start at `chromium.Chromium`."""
