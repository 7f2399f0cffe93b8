"""Extraction, measured against labelled pages."""
