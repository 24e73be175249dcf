"""What one user may see of the shared news. Every page, briefing and alert asks here."""
