"""What one server shares among its visitors: a cache, a queue, memory, and stored shares."""
