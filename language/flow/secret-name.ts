const secretWords =
  /secret|passw(?:or)?d|passphrase|token|credential|authorization|cookie|apikey|(?:^|[_.-])(?:key|pass|pwd|pin)(?:$|[_.-])/i;

/** Whether the name of an environment variable, header or field says that its value is a secret. */
export function isSecretName(name: string): boolean {
  return secretWords.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'));
}

/** For warnings. It is narrower than what is masked, since `tokenUrl` or `Idempotency-Key` is no cause for one. */
export function isSurelySecretName(name: string): boolean {
  return /(?:password|passwd|passphrase|secret|token|api[-_]?key|authorization)$/i.test(name);
}
