// node bases.mjs VAULT BASE [THIS]    (BASE and THIS are paths from the vault's root)
// Prints {views: {name: {type, headings, rows: [{path, group, cells}]}}, errors}. With errors, the exit status is 1.
import { find, readVault } from "./vault.mjs";
import { evaluateBase } from "./views.mjs";

const [root, base, host = base] = process.argv.slice(2);
const vault = readVault(root);
const result = evaluateBase(vault, find(vault, base), find(vault, host));
console.log(JSON.stringify(result, null, 2));
process.exitCode = result.errors.length ? 1 : 0;
