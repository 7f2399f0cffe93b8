"""The five stages that turn a `Page` and a `Domain` into findings with their evidence."""
