"""Running a session: doing the steps that are due, and recording them."""
