"""The entry point of the `tokenprism` command."""

import signal


def run_command_line() -> None:
    # Ctrl-C ends the process at once, also during a slow import or inside a compiled kernel.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from tokenprism.cli import main

    main(prog_name="tokenprism")


if __name__ == "__main__":
    run_command_line()
