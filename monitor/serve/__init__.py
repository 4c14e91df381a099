"""What users see: the metrics, their HTTP server, and reports."""
