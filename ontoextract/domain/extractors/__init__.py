"""What a domain declares about extraction, compiled. Start at `extraction_rules`; `extraction/` applies it."""
