"""`learn`: propose cue phrases and weights from labelled pages, as Turtle. Start at `learn.learn`."""
