"""Slim a long instruction file."""
