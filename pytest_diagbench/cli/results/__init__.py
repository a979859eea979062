"""The subcommands that read stored runs."""
