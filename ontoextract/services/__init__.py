"""One function for each thing a user does. The command line, the API, the crawler and the server call these."""
