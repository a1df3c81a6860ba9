"""One per learner: a circular queue of rollouts in shared memory."""
