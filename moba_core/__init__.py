"""What the roles share: game spec, config, rollouts, model files and transport."""
