"""The alerts of `watch`. Start with `alert_rules.find_alerts`, a pure function.

It compares a `series_state.SeriesState` with what was told before, and returns each new `alert.Alert`.
`deadline_news` finds the deadlines that are new, have moved or are gone, and `alert_markdown` writes a report.
"""
