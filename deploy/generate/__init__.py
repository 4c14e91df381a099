"""The one definition of the alerts and dashboards. `make generate` writes their files."""
