"""Running the service: its processes, status, upgrades, backups and retention."""
