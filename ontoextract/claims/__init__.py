"""Findings become claims in RDF, pass the SHACL gate, and are shown as records."""
