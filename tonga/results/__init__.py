"""Records a run, and reads it back: the journal, results.xml and pages."""
