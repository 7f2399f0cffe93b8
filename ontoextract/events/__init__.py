"""What only suits scientific events: the calendar, the feed, the formats of deadline trackers, and watching series.

`catalog` builds `event.Event` objects from a snapshot's JSON records, and `event_filter` selects among them.
`calendar`, `feed` and `trackers` write them out. The HTML pages about events are in `ontoextract.web.event_pages`.

For `watch`, `watch_list` and `corrections` read its two files, `watch_schedule` chooses the pages to fetch, and
`alerts` finds what to report.
"""
