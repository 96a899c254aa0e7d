"""The `sentinel` command: one file per subcommand."""
