"""Adding, changing, previewing and removing sources, for the admin, the API and the commands."""
