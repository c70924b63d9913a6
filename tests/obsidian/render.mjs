// node render.mjs VAULT light|dark NOTE...
// Prints a JSON list of pages that approximate Obsidian's reading view: Quartz's Markdown, theme.css and the vault's snippets.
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

const [root, theme, ...targets] = process.argv.slice(2);
const vault = readVault(root);

const escaped = (text) => String(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

function cell(value) {
  if (Array.isArray(value)) return value.map(cell).join(", ");
  if (typeof value === "boolean") return `<input type="checkbox" disabled ${value ? "checked" : ""}>`;
  const link = /^\[\[([^|]*)\|?(.*)\]\]$/s.exec(value);
  return link ? `<a href="${escaped(link[1])}">${escaped(link[2] || link[1])}</a>` : escaped(value ?? "");
}

function baseView(note, base, name) {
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

/** Quartz leaves embeds to later stages of its own, so Bases, SVG images and notes are filled in here. */
async function embed(note, { path: target, heading }) {
  if (target.endsWith(".base")) return baseView(note, target, heading || undefined);
  if (target.endsWith(".svg")) {
    const image = readFileSync(path.join(root, target), "base64");
    return `<span class="internal-embed" src="${escaped(target)}"><img src="data:image/svg+xml;base64,${image}"></span>`;
  }
  const inner = find(vault, target);
  return `<div class="internal-embed markdown-embed" src="${escaped(target)}"><div class="markdown-embed-title">${escaped(inner.basename)}</div>
    <div class="markdown-embed-content"><div class="${classes(inner)}">${await body(inner)}</div></div></div>`;
}

function body(note) {
  const fill = async (node) => {
    for (const child of node.children ?? []) await fill(child);
    if (node.type === "wikilink" && node.embedded) Object.assign(node, { type: "html", value: await embed(note, node), data: {} });
  };
  const obsidian = ObsidianFlavoredMarkdown({ enableCheckbox: true, mermaid: false });
  const site = { allSlugs: [], cfg: { configuration: {} } };
  return unified()
    .use(remarkParse)
    .use(remarkGfm)
    .use(() => fill)
    .use(obsidian.markdownPlugins(site))
    .use(remarkRehype, { allowDangerousHtml: true })
    .use(obsidian.htmlPlugins(site))
    .use(rehypeStringify)
    .process({ value: note.body, data: { slug: note.basename } });
}

const classes = (note) => `markdown-preview-view markdown-rendered ${escaped([note.properties.cssclasses ?? []].flat().join(" "))}`;

const snippets = path.join(root, ".obsidian", "snippets");
const sheets = [
  new URL("theme.css", import.meta.url),
  ...(existsSync(snippets) ? readdirSync(snippets) : []).map((name) => path.join(snippets, name)),
];
// Obsidian's own typeface, so that a note is as long on one machine as on another.
const fonts = ["normal", "italic"].map((style) => {
  const file = new URL(`node_modules/@fontsource-variable/inter/files/inter-latin-wght-${style}.woff2`, import.meta.url);
  const source = `url(data:font/woff2;base64,${readFileSync(file, "base64")})`;
  return `@font-face { font-family: Inter; font-style: ${style}; font-weight: 100 900; src: ${source} }`;
});

async function page(note) {
  const properties = Object.entries(note.properties).map(
    ([name, value]) => `<span>${escaped(name)}</span><span>${cell(value?.constructor === Object ? JSON.stringify(value) : value)}</span>`,
  );
  return `<!doctype html>
<meta charset="utf-8">
<title>${escaped(note.basename)}</title>
${[...fonts, ...sheets.map((sheet) => readFileSync(sheet, "utf8"))].map((css) => `<style>${css}</style>`).join("\n")}
<body class="theme-${theme}">
<main class="${classes(note)}">
<div class="inline-title">${escaped(note.basename)}</div>
<div class="metadata-container"><div class="metadata-properties">${properties.join("")}</div></div>
${await body(note)}
</main>`;
}

console.log(JSON.stringify(await Promise.all(targets.map((target) => page(find(vault, target))))));
