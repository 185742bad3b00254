// Injected into every bundle that can open a database: users can do nothing about this warning.
const emitWarning = process.emitWarning;

process.emitWarning = (warning: string | Error, ...details: unknown[]) => {
  if (typeof warning === 'string' && warning.startsWith('SQLite is an experimental feature')) return;
  Reflect.apply(emitWarning, process, [warning, ...details]);
};
