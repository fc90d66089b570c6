"""Test types: each turns an entry into steps, and their outcome into a verdict."""
