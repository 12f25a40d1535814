import js from "@eslint/js";
import imports from "eslint-plugin-import-x";
import globals from "globals";

/** The folders of static, the lowest first. A module imports only from its own folder and those before it. */
const layers = ["page", "mirror", "text", "mockups", "threads", "comments", "review", "diagrams", "session", "decisions", "index", "export"];
const zones = layers.map((layer, i) => ({ target: layer, from: ".", except: layers.slice(0, i + 1) }));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-implied-eval": "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["static/**/*.js"],
    languageOptions: { globals: globals.browser },
    plugins: { imports },
    // Both rules count a dynamic import too.
    rules: { "imports/no-cycle": "error", "imports/no-restricted-paths": ["error", { basePath: `${import.meta.dirname}/static`, zones }] },
  },
  { files: ["*.js"], languageOptions: { globals: globals.node } },
];
