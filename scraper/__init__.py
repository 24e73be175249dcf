"""Fetches news sources and reads imported files, and stores their stories for clustering."""
