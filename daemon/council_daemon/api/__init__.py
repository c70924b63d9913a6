"""What the public functions of `council_daemon` do, which the commands call too. Slow imports wait until needed."""
