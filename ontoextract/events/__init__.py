"""The outputs that only suit scientific events: the calendar, the feed, and the formats of deadline trackers.

`catalog` builds `event.Event` objects from a snapshot's JSON records, and `event_filter` selects among them.
`calendar`, `feed` and `trackers` write them out. The HTML pages about events are in `ontoextract.web.event_pages`.
"""
