"""One per host: compresses and routes samples to the pools, and relays models."""
