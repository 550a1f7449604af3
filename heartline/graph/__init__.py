"""The graph: its state, run context, wiring, and the ways in which it is run."""
