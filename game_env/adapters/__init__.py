"""The MOBA as PettingZoo and Gymnasium environments."""
