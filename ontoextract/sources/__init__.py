"""Files, folders, mail and the web, read into `Document`s."""
