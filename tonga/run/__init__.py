"""Runs a plan: the dispatcher, its workers, and the processes of each test."""
