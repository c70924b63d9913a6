"""The shape of the code: what stays pure, who may write a file, and what is declared as a dependency."""

import ast
import re
import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "daemon" / "council_daemon"

PURE = {
    *("array", "ast", "bisect", "contextlib", "keyword", "operator", "random", "simpleeval", "types"),
    *("collections", "dataclasses", "datetime", "difflib", "enum", "fractions", "functools", "hashlib", "itertools"),
    *("math", "re", "statistics", "typing", "unicodedata", "council_daemon", "dateutil", "pydantic"),
}
WRITING_METHODS = {"write_text", "write_bytes", "mkdir", "touch", "unlink", "rmdir", "rename", "symlink_to"}
WRITING_FUNCTIONS = re.compile(r"os\.(remove|replace|makedirs|link|symlink|truncate)|shutil\.(copy.*|move|rmtree)")


@cache
def nodes_by_file():
    paths = sorted(PACKAGE.rglob("*.py"))
    return {path.relative_to(PACKAGE).as_posix(): list(ast.walk(ast.parse(path.read_bytes()))) for path in paths}


def nodes(kind):
    return ((file, node) for file, found in nodes_by_file().items() for node in found if isinstance(node, kind))


def imports():
    """Each file with each dotted name that it imports, inside functions too."""
    for file, node in nodes(ast.Import | ast.ImportFrom):
        assert not getattr(node, "level", 0), f"{file} has a relative import."
        for alias in node.names:
            yield file, (f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name).split(".")


def layer(file):
    return file.partition("/")[0].removesuffix(".py")


def test_the_protocol_does_no_io_and_reads_no_clock():
    assert [(file, name[0]) for file, name in imports() if layer(file) == "protocol" and name[0] not in PURE] == []
    calls = ((file, ast.unparse(call.func)) for file, call in nodes(ast.Call) if layer(file) == "protocol")
    assert [call for call in calls if re.fullmatch(r"open|print|input|.*\.(now|today)", call[1])] == []


def test_only_the_markdown_package_has_a_pattern_for_links_boxes_tags_or_callouts():
    signs = (r"\[\[", r"\]\(", r"\[ \]", r"\[x", r"\[[ xX]", r"\[!", r"(?<!\S)#[", r"(?<!\S)#\w")
    texts = ((file, node.value) for file, node in nodes(ast.Constant) if isinstance(node.value, str))
    files = {file for file, text in texts if any(sign in text for sign in signs)}
    assert {file for file in files if not file.startswith(("obsidian/markdown/", "models/providers/"))} == {
        "obsidian/inert/spans.py",  # The narrower kind of link that untrusted text may keep.
        "context/documents/markdown.py",  # A converter's output, like a vendor's `[[1]](url)`, is no note.
        "reports/render.py",  # A placeholder in a translated sentence.
    }


def writes(call):
    name = ast.unparse(call.func)
    if name.rpartition(".")[2] == "open":
        modes = (each.value for each in ast.walk(call) if isinstance(each, ast.Constant))
        return any(re.fullmatch(r"[rbt]*[wax+][bt+]*", str(mode)) for mode in modes)
    return name.rpartition(".")[2] in WRITING_METHODS or bool(WRITING_FUNCTIONS.fullmatch(name))


def test_only_one_module_writes_files():
    # The exception opens the files that mistralrs wrote, only to sync them.
    assert {file for file, call in nodes(ast.Call) if writes(call)} - {"models/providers/embedded/weights.py"} == {
        "files.py"
    }


def test_what_is_imported_is_what_is_declared():
    def normal(requirement):
        return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    modules = {"-".join(name[:2]) if name[0] == "google" else name[0] for _, name in imports()} - {
        *sys.stdlib_module_names,
        "council_daemon",
    }
    providers = packages_distributions()
    imported = {normal(providers.get(module, [module])[0]) for module in modules}
    imported.add("requests")  # Apprise sends with it, and it is declared only for its SOCKS extra.
    assert imported == set(
        map(normal, [*project["dependencies"], *(each for name in extras if name != "dev" for each in extras[name])])
    )
