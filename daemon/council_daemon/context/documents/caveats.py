"""What the user is told of a file that was read, but not all of it."""

from council_daemon.language import _


def pictures() -> str:
    return _("Its pictures, charts and embedded files are left out. Link any that matter as a picture or a PDF.")


def comments() -> str:
    return _("Its comments are left out.")


def changes() -> str:
    return _("Its tracked changes are read as if accepted.")


def formulas() -> str:
    return _("Some of its formulas were never worked out. Open it in a spreadsheet program, and save it.")


def partly(place: str) -> str:
    """`place` is a few of the words in question, or the name of a sheet."""
    return _("It is only partly read, as at “%(place)s”. Export it as a PDF, and link that.", place=place[:40].strip())


def formatting() -> str:
    return _("Some of its formatting or tick boxes cannot be read. If they matter, export it as a PDF, and link that.")


def first_pictures(number: int) -> str:
    return _("Only the first %(number)s of its pictures are read. Link the part that matters.", number=number)
