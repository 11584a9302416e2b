"""18xx.games: its log of actions, and its way of writing routes."""
