"""The rules layer: plays whole games, and calls the solver each time a company runs."""
