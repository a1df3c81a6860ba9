"""Starting, stopping and checking a cluster's hosts: through ssh, or through Slurm."""

import sys

MOBA = (sys.executable, "-P", "-m", "moba_app")
"""This very moba, whatever PATH and the working directory hold."""
