"""What only suits scientific events: the calendar, the feed, the formats of trackers, and the event browser."""
