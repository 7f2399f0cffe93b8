"""The pages that only suit scientific events: the list of calls, an event's page, the calendar and the feed.

Start at `event_site`, which extends the generic site in `ontoextract.web.pages`.
"""
