// CommonJS has no `import.meta`; the build rewrites `import.meta.url` to this.
export const importMetaUrl = /* @__PURE__ */ (() => require('node:url').pathToFileURL(__filename).href)();
