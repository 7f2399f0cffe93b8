"""`domain new --from`: draft a whole domain from an ontology, and perhaps labelled pages. Start at `draft_domain`."""
