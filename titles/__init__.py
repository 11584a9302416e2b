"""Each title's data and route rules, the position, and the rules layer that plays whole games."""
