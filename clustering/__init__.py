"""Groups stories into events and topics, and lets them be searched, tracked, linked and corrected."""
