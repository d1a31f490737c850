"""Summarizes a whole corpus into a file, resumably, on one machine or several."""
