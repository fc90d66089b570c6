"""The results database: its tables, what goes in, and the questions that it answers."""
