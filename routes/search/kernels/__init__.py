"""The compiled parts of the search. Each long kernel takes an allowance of steps, and can be resumed."""
