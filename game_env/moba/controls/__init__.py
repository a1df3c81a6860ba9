"""From a person's clicks and keys to the same actions that a model takes."""
