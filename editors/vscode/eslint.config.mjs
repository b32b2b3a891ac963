import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/*.min.js"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["media/**/*.js"],
    languageOptions: { globals: { ...globals.browser, d3: "readonly", acquireVsCodeApi: "readonly" } },
  },
  {
    files: ["src/**/*.ts"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
);
