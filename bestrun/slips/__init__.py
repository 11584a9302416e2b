"""This package warns of what is legal as typed but probably not meant. A warning changes no result."""
