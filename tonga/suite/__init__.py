"""Testlists, selection and configuration: everything that decides what runs."""
