"""League training: members that are ordinary runs, and the players frozen from them."""
