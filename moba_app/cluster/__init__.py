"""Starting, stopping and checking a cluster's hosts: through ssh, or through Slurm."""
