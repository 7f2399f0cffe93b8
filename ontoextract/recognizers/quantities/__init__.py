"""Numbers, and the quantities that are built on them: money, percentages and durations. Start at `numerals`."""
