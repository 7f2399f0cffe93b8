"""CSS: style sheets, media queries, selectors and the cascade. Start at `cascade.Cascade`."""
