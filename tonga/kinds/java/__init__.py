"""The Java types, and the parts that they share with the types jtreg and conan."""
