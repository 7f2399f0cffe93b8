"""Read plain text, mail and PDF into a page draft. Start at `mail.read_text`; `plain_text` recovers the layout."""
