"""The page on which people play, watch games and view replays, and its server."""
