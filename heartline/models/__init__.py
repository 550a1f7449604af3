"""Chat and embedding providers, and the local mood reader."""
