// The rows of a Base's views. Quartz evaluates every expression; sorting, grouping and limits are done here.
import { compile, evaluate, evaluateFilter, isErrorValue } from "@quartz-community/bases-page/compiler";
import YAML from "yaml";

/** `host` is what `this` means: the note that embeds the Base, or the Base itself when it is opened. */
export function evaluateBase(vault, baseFile, host = baseFile) {
  const base = YAML.parse(baseFile.body);
  const errors = [];
  const self = { ...host.properties, file: host, note: host.properties };

  // Quartz turns a syntax error into no value and a failed filter into false, so both are looked for separately.
  const checked = (expression, context) => {
    compile(expression);
    const formula = /^formula\.(\w+)$/.exec(expression)?.[1];
    if (formula && !(formula in (base.formulas ?? {}))) throw new Error(`There is no ${expression}`);
    const value = evaluate(expression, context);
    if (isErrorValue(value)) errors.push({ path: context.file.path, expression, message: value.message });
    return value;
  };
  const passes = (filters, context) => {
    expressions(filters).forEach((expression) => checked(expression, context));
    return evaluateFilter(filters, context);
  };
  const contextOf = (file) => {
    const context = { file, note: file.properties, formula: {}, self, _fileLookup: vault };
    for (const [name, expression] of Object.entries(base.formulas ?? {})) {
      Object.defineProperty(context.formula, name, { enumerable: true, get: () => checked(expression, context) });
    }
    return context;
  };

  const matches = [...vault.values()].map(contextOf).filter((context) => passes(base.filters, context));
  matches.forEach((context) => Object.values(context.formula)); // Even the formulas that no view shows.

  const views = base.views.map((view) => {
    const keys = [view.groupBy ?? [], view.sort ?? []].flat();
    const order = (a, b) =>
      keys.map((key) => compare(checked(key.property, a), checked(key.property, b), key.direction)).find(Boolean) ?? 0;
    const rows = matches
      .filter((context) => passes(view.filters, context))
      .sort(order)
      .slice(0, view.limit)
      .map((context) => ({
        path: context.file.path,
        group: view.groupBy && plain(checked(view.groupBy.property, context)),
        cells: Object.fromEntries(view.order.map((column) => [column, plain(checked(column, context))])),
      }));
    const headings = view.order.map((column) => base.properties?.[column]?.displayName ?? column);
    return [view.name, { type: view.type, headings, rows }];
  });
  return { views: Object.fromEntries(views), errors };
}

function expressions(filters) {
  return typeof filters === "string" ? [filters] : Object.values(filters ?? {}).flat().flatMap(expressions);
}

function compare(a, b, direction) {
  if (a == null || b == null) return (a == null) - (b == null);
  const ascending = typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b));
  return direction === "DESC" ? -ascending : ascending;
}

function plain(value) {
  if (Array.isArray(value)) return value.map(plain);
  return typeof value === "object" && value !== null ? String(value) : (value ?? null);
}
