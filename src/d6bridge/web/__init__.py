"""The table's pages and JSON API."""
