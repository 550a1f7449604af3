"""Times Heartline beside its peers, and through every interface: python -m benchmarks.speed."""
