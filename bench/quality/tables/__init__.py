"""Each function here that takes a Study prints one table, with its verdicts."""
