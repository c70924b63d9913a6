"""A session in, text out. Python builds a typed report, and a template in `layouts/` lays it out. No I/O."""
