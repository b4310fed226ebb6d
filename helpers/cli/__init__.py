"""The `flaneur` command."""
