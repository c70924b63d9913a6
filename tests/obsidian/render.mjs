// node render.mjs VAULT NOTE [light|dark]
// Prints a page that approximates Obsidian's reading view: Quartz's Markdown, theme.css and the vault's snippets.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { ObsidianFlavoredMarkdown } from "@quartz-community/obsidian-flavored-markdown";
import rehypeStringify from "rehype-stringify";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import remarkRehype from "remark-rehype";
import { unified } from "unified";
import { find, readVault } from "./vault.mjs";
import { evaluateBase } from "./views.mjs";

const [root, target, theme = "light"] = process.argv.slice(2);
const vault = readVault(root);
const note = find(vault, target);

const escaped = (text) => String(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

function cell(value) {
  if (Array.isArray(value)) return value.map(cell).join(", ");
  if (typeof value === "boolean") return `<input type="checkbox" disabled ${value ? "checked" : ""}>`;
  const link = /^\[\[([^|]*)\|?(.*)\]\]$/s.exec(value);
  return link ? `<a href="${escaped(link[1])}">${escaped(link[2] || link[1])}</a>` : escaped(value ?? "");
}

function baseView(base, name) {
  const { views, errors } = evaluateBase(vault, find(vault, base), note);
  const view = name ? views[name] : Object.values(views)[0];
  if (!view || errors.length) throw new Error(`Cannot draw ${base}#${name}: ${JSON.stringify(errors)}`);
  const rows = view.rows.map((row, index) => {
    const opensGroup = row.group !== view.rows[index - 1]?.group;
    const group = opensGroup ? `<tr><th colspan="${view.headings.length}">${cell(row.group)}</th></tr>` : "";
    return `${group}<tr>${Object.values(row.cells).map((value) => `<td>${cell(value)}</td>`).join("")}</tr>`;
  });
  const headings = view.headings.map((heading) => `<th>${escaped(heading)}</th>`).join("");
  return `<div class="bases-embed"><small>${escaped(name ?? "")} · ${rows.length} results</small>
    <table><tr>${headings}</tr>${rows.join("")}</table></div>`;
}

/** Quartz leaves embeds to later stages of its own, so Bases and SVG images are filled in here. */
function fillEmbeds() {
  return function fill(node) {
    node.children?.forEach(fill);
    if (node.type !== "wikilink" || !node.embedded) return;
    if (node.path.endsWith(".base")) {
      Object.assign(node, { type: "html", value: baseView(node.path, node.heading || undefined), data: {} });
    } else if (node.path.endsWith(".svg")) {
      const image = readFileSync(path.join(root, node.path), "base64");
      Object.assign(node, { type: "html", value: `<img src="data:image/svg+xml;base64,${image}">`, data: {} });
    }
  };
}

const obsidian = ObsidianFlavoredMarkdown({ enableCheckbox: true, mermaid: false });
const site = { allSlugs: [], cfg: { configuration: {} } };
const body = await unified()
  .use(remarkParse)
  .use(remarkGfm)
  .use(fillEmbeds)
  .use(obsidian.markdownPlugins(site))
  .use(remarkRehype, { allowDangerousHtml: true })
  .use(obsidian.htmlPlugins(site))
  .use(rehypeStringify)
  .process({ value: note.body, data: { slug: note.basename } });

const snippets = path.join(root, ".obsidian", "snippets");
const sheets = [
  new URL("theme.css", import.meta.url),
  ...(existsSync(snippets) ? readdirSync(snippets) : []).map((name) => path.join(snippets, name)),
];
const properties = Object.entries(note.properties).map(
  ([name, value]) => `<span>${escaped(name)}</span><span>${cell(value?.constructor === Object ? JSON.stringify(value) : value)}</span>`,
);

console.log(`<!doctype html>
<meta charset="utf-8">
<title>${escaped(note.basename)}</title>
${sheets.map((sheet) => `<style>${readFileSync(sheet, "utf8")}</style>`).join("\n")}
<body class="theme-${theme}">
<main class="markdown-preview-view markdown-rendered ${escaped([note.properties.cssclasses ?? []].flat().join(" "))}">
<div class="inline-title">${escaped(note.basename)}</div>
<div class="metadata-container"><div class="metadata-properties">${properties.join("")}</div></div>
${body}
</main>`);
