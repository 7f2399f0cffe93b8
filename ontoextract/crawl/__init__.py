"""A focused crawler, which finds pages and keeps them fresh. A domain's agent decides which links are worth following.

Start at `crawler`, the main loop. It takes entries from the `frontier`, and `visitor` handles each, fetching through
`politeness`. The first entries come from `seeds` for a crawl, and from `refresh_schedule` for a refresh.
"""
