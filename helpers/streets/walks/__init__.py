"""Walks through a world: their physics, record, measures and pictures. The walker is in notebook 02."""
