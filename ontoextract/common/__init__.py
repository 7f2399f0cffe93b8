"""Small helpers that every layer uses: spans, folding, sentence ends, URLs, decoding and safe text."""
