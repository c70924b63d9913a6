"""What each role is asked: a reply schema in a module, and its prompts as Markdown templates beside it."""
