"""The built-in host plugins, one each."""
