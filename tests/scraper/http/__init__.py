"""Tests of outgoing requests, the address guard and politeness."""
