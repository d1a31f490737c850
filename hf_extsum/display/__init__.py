"""Results as HTML, for the report and the demo. Users' text is escaped here and nowhere else."""
