"""`learn --page`: induce a site wrapper from example values. Start at `induce_wrapper.induce`."""
