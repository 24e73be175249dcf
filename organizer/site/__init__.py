"""Puts the features together: the template environment, the sidebar and the API's router."""
