"""Making a domain, and finding the mistakes in one."""
