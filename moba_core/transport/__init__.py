"""Sockets and the wire format."""
