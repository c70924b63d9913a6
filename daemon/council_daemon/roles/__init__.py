"""What each role is asked: a reply schema in a module, and its prompts in `prompts/`. Start at `tasks.py`."""
