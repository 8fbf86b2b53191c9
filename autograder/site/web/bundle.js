// Joins the page's scripts and styles with their libraries, in out/.
import { build } from "esbuild";

await build({
  entryPoints: ["main.js", "worker.js", "style.css"],
  outdir: "out",
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".woff2": "file" },
});
