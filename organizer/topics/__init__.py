"""The pages and API routes of topics, subjects, links and breaking news."""
