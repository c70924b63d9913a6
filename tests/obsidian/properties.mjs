// node properties.mjs VAULT
// Prints {path: properties} for every note. Invalid YAML goes to stderr, and the exit status is 1.
import { readVault } from "./vault.mjs";

const notes = [...readVault(process.argv[2]).values()].filter((file) => file.ext === "md");
console.log(JSON.stringify(Object.fromEntries(notes.map((note) => [note.path, note.properties])), null, 2));
for (const note of notes.filter((note) => note.error)) {
  console.error(`${note.path}: ${note.error}`);
  process.exitCode = 1;
}
