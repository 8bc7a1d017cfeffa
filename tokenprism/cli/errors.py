"""Click classes that turn bad input and failed output into one message and exit status 2."""

import copy
import os
import sys
from contextlib import suppress
from typing import Any

import click

from tokenizers_impl import InputError
from tokenprism.hosting import collector
from tokenprism.wording import listed, printable


class CommandError(click.ClickException):
    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class StrictCommand(click.Command):
    """Rejects conflicting values for a single-valued option. Click would keep the last."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        parameters = list(map(copy.copy, self.params))
        single_valued = [
            option
            for option in parameters
            if isinstance(option, click.Option) and not (option.multiple or option.is_flag)
        ]
        for option in single_valued:
            option.multiple = True
        parser = click.Command(self.name, params=parameters).make_parser(ctx)
        values_by_name = parser.parse_args(list(args))[0]
        for option in single_valued:
            values = dict.fromkeys(values_by_name.get(option.name or "", ()))
            if len(values) > 1:
                quoted = listed(f"“{value}”" for value in values)
                raise InputError(f"{option.opts[0]} takes one value, got {quoted}.")
        return super().parse_args(ctx, args)


class CommandGroup(click.Group):
    command_class = StrictCommand

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().main(*args, **kwargs)
        except OSError as error:
            cause = error.strerror or str(error)
            CommandError(f"{error.filename or 'The output cannot be written'}: {cause}.").show()
            with suppress(OSError):  # Python would retry the buffered output at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(CommandError.exit_code)

    def invoke(self, ctx: click.Context) -> Any:
        collector.put_off()
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise CommandError(str(error)) from None
        except click.UsageError as error:
            raise CommandError(error.format_message()) from None
