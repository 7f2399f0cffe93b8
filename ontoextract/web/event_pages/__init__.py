"""The pages that only suit scientific events: the event browser, with its calendar and feed. Start at `event_site`."""
