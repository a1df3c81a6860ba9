"""The 1v1 MOBA: its rules, heroes, observations and bots."""
