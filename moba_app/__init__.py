"""The application: command line, launching and matches."""
