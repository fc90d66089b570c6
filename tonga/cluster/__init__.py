"""Runs the same workers on other machines, over Dask."""
