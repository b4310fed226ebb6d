"""Readers of users' files, and downloads. They know nothing of models."""
