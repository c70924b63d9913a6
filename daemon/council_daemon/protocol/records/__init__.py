"""What a session is made of: its steps, the record that each leaves, and the session that they add up to."""
