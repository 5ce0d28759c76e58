"""How the app meets the terminal and the system: keys, signals, threads and the editor."""
