"""Prompt templates in both languages, and their assembly."""
