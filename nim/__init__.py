"""Nim: take jewels, and leave the last one to your opponent."""
