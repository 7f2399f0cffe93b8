"""Searching the text of pages by phrase, with regard to lemma and word class."""
