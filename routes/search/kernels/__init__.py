"""These are the compiled parts of the search. Each long kernel takes a budget of steps, and can be resumed.

A comment on a field gives its shape, such as "by arc" or "(levels, blocks)". A field marked "one" is an array
of one record, which holds the numbers that change. Arrays hold int64 unless their type says otherwise.
"""
