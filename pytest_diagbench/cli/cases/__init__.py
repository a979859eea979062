"""The subcommands that list, make and prove cases."""
