"""Reads the files of a jtreg suite. Running its tests is the type's job."""
