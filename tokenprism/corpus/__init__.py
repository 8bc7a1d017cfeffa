"""From bytes to documents: readers, demos, the held-out split and parallel text."""
