"""Results for people to read, in the terminal, the report and the demo."""
