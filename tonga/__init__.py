"""A test harness for runtimes, compilers, command-line tools and networked systems."""

__version__ = "0.1.0"
