"""Finds the sentences of pages that match a phrase, by stem, lemma and word class.

Start at `search_index`, which takes the request and returns the response of `search_types`. To index a page,
`sentence_splitter` feeds `sentence_table`. To search, `phrase_parser` reads the phrase, `passage_finder` retrieves
candidates, and `passage_scoring` matches and ranks them.
"""
