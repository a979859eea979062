"""The options for a model's key, request fields and headers, which every subcommand with a model takes."""

import argparse

from pytest_diagbench.llm.model_options import ModelOptions

_OPTIONS = {
    "api-key-env": ("VARIABLE", "the variable that holds the key for --base-url"),
    "request-field": ("KEY=VALUE", "a field for the model's requests. May be repeated"),
    "header": ("'NAME: VALUE'", "a header for the model's requests. May be repeated"),
}


def declare_model_options(parser: argparse.ArgumentParser) -> None:
    """Add the options to `parser`, with and without `diag-`."""
    for name, (metavar, text) in _OPTIONS.items():
        parser.add_argument(
            f"--{name}", f"--diag-{name}", action="append", default=[], metavar=metavar, help=text
        )


def read_model_options(options: argparse.Namespace) -> ModelOptions:
    """Return the values that were given."""
    return ModelOptions(options.api_key_env, options.request_field, options.header)
