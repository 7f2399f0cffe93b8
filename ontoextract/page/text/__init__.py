"""Read plain text and mail into a page draft. Start at `mail.read_text`; `plain_text` recovers the layout."""
