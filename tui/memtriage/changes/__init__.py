"""Work out what a requested change (an intent) does to the files, as a Plan. Nothing is written."""
