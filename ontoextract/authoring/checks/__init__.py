"""`domain check`: find the mistakes in a domain's Turtle and queries. Start at `check_domain.check`."""
