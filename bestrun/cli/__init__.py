"""This is the command line. Commands load the library only when they run, so that `--help` is instant."""
