// For the dashboard's scripts. ESLint looks only below its working folder, so run it from there.

import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(js.configs.recommended, ts.configs.strictTypeChecked, {
  languageOptions: {
    sourceType: "module",
    parserOptions: { project: "tsconfig.page.json", tsconfigRootDir: import.meta.dirname },
  },
  // tsc knows the browser's globals.
  rules: { "no-undef": "off" },
});
