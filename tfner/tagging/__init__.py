"""From raw text to Documents."""
