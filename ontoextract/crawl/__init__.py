"""Finds pages and keeps them fresh: a focused crawler, whose agents are the domains."""
