"""Every screen, drawn once into a single HTML file."""
