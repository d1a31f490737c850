"""The trainer, its arguments, and what it needs before it can start."""
