"""Writes tests as a folder that runs under plain sh, from the steps that their types give."""
