"""This machine: watching files, the lock, starting at login, alerts, and the checks that `doctor` makes."""
