"""Tests of recognising, importing and storing stories."""
