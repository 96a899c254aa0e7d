"""What the hosts that load a shim have in common: Pi, OpenCode, OpenClaw and Hermes."""
