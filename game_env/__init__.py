"""Games behind one batched interface."""
