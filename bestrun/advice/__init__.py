"""This package advises what a company should build or buy next."""
