"""The OpenAI-compatible endpoint, for the chat apps that people already use."""
