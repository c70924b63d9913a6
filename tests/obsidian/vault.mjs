// A vault's files as Obsidian indexes them, with properties read by the YAML library that it bundles.
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import YAML from "yaml";

const PROPERTIES = /^---\n((?:.*\n)*?)---(?:\n|$)/;
const WIKILINK = /\[\[([^\]|#\\]+)/g;

/** Every file that is not hidden, by its path from the vault's root. */
export function readVault(root) {
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(root, path.join(entry.parentPath, entry.name)).replaceAll(path.sep, "/"))
    .filter((name) => !/(^|\/)\./.test(name));
  return new Map(paths.sort().map((name) => [name, readFile(root, name)]));
}

export function find(vault, target) {
  const file = vault.get(target) ?? vault.get(`${target}.md`);
  if (!file) throw new Error(`There is no ${target} in the vault`);
  return file;
}

function readFile(root, filePath) {
  const { dir, base, name, ext } = path.posix.parse(filePath);
  const text = [".md", ".base"].includes(ext)
    ? readFileSync(path.join(root, filePath), "utf8").replace(/^\uFEFF/, "").replaceAll("\r\n", "\n")
    : "";
  const header = ext === ".md" ? PROPERTIES.exec(text) : null;
  const file = {
    path: filePath,
    folder: dir,
    name: ext === ".md" ? name : base,
    basename: name,
    ext: ext.slice(1),
    size: statSync(path.join(root, filePath)).size,
    tags: [],
    links: [...text.matchAll(WIKILINK)].map((link) => link[1]),
    properties: {},
    body: text.slice(header?.[0].length),
  };
  try {
    file.properties = YAML.parse(header?.[1] ?? "") ?? {};
  } catch (error) {
    file.error = error.message;
  }
  return file;
}
