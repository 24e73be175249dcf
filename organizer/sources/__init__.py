"""Adding sources outside the admin: the starter list, and the API routes."""
