"""The subcommands that start or manage servers."""
