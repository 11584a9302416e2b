"""The referee is plain Python that checks, prices and explains a run.

It reads the board and the rules directly and shares no code with the engines or their track graph, so that it
can vouch for their answers.
"""
