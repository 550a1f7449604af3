"""The web page, its JSON API, and the OpenAI-compatible endpoint."""
