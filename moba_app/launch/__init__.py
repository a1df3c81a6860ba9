"""Starting, watching and stopping a training run."""
