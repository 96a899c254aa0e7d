"""What the hosts that run the launcher as a command have in common."""
