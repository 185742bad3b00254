const secretWords =
  /secret|passw(?:or)?d|passphrase|token|credential|authorization|cookie|apikey|(?:^|[_.-])(?:key|pass|pwd|pin)(?:$|[_.-])/i;

/** Whether the name of an environment variable, header or field says that its value is a secret. */
export function isSecretName(name: string): boolean {
  return secretWords.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'));
}
