// Packs the extension: npm run package -- [--server PROGRAM] [--target PLATFORM] [--out FILE]

import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import manifest from "../package.json" with { type: "json" };

const root = path.dirname(import.meta.dirname);
const { values } = parseArgs({
  options: { server: { type: "string" }, target: { type: "string" }, out: { type: "string" } },
});
/** npm runs scripts in the package's folder, whichever one the user is in. */
const userPath = (/** @type {string} */ file) => path.resolve(process.env.INIT_CWD ?? ".", file);
const target = values.target ?? (values.server && `${process.platform}-${process.arch}`);
const defaultName = `${[manifest.name, manifest.version, target].filter(Boolean).join("-")}.vsix`;

const staging = fs.mkdtempSync(path.join(tmpdir(), "opaque-lsp-vsix-"));
try {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["src/extension.ts"],
    outfile: path.join(staging, manifest.main),
    external: ["vscode"],
    platform: "node",
    target: "node20",
    bundle: true,
    minify: true,
    metafile: true,
  });
  for (const file of ["README.md", "media"]) {
    fs.cpSync(path.join(root, file), path.join(staging, file), { recursive: true });
  }
  fs.writeFileSync(path.join(staging, "LICENSE.txt"), licences(Object.keys(metafile.inputs)));
  if (values.server) {
    const program = target?.startsWith("win32") ? "opaque-lsp.exe" : "opaque-lsp";
    fs.cpSync(userPath(values.server), path.join(staging, "server", program), { dereference: true });
  }
  fs.writeFileSync(
    path.join(staging, "package.json"),
    JSON.stringify({ ...manifest, files: fs.readdirSync(staging) }, null, 2),
  );
  await createVSIX({
    cwd: staging,
    packagePath: values.out ? userPath(values.out) : path.join(root, defaultName),
    target,
    dependencies: false,
    allowMissingRepository: true,
  });
} finally {
  fs.rmSync(staging, { recursive: true });
}

/**
 * Our own licences, then those of the packages in the bundle.
 * @param {string[]} inputs
 * @returns {string}
 */
function licences(inputs) {
  const packages = new Set(inputs.flatMap((input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const texts = (/** @type {string} */ name, /** @type {string} */ folder) =>
    fs
      .readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => `${name}\n\n${fs.readFileSync(path.join(folder, file), "utf8")}`);
  const bundled = [...packages].flatMap((folder) => texts(path.basename(folder), path.join(root, folder)));
  return [...texts(manifest.name, path.join(root, "../..")), ...bundled].join(`\n${"-".repeat(80)}\n\n`);
}
