"""Java support: finding a JDK, the compile server, its cache and the shims they run."""
