"""Scripted players. They read only the frame that a model would get, and their hero's file."""
