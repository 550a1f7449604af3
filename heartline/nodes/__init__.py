"""One thin function for each step of the graph."""
