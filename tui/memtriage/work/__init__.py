"""Work folders as they are read: the task, its log, and whether the log was rewritten."""
