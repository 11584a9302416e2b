"""The rules of 18España."""
