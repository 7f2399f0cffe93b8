"""A `Document` of any format becomes a `Page`: text with its layout."""
