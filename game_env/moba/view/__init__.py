"""How the game is shown to people: scenes, their pictures, and the reference page."""
