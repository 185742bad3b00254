import { rewritten, type Project } from '../../language/project/project.ts';
import { checkProject } from '../../language/rules/check.ts';
import { applyEdits } from '../../language/source/span.ts';
import { SetupError } from '../engine/failure.ts';
import { placeOf } from '../engine/place.ts';

const privateKey = /-----BEGIN [A-Z ]*PRIVATE KEY-----/;

/** The project with each secret that is written in it replaced by `${env.NAME}`, just as the quick fix would. */
export function withoutSecrets(project: Project): Project {
  // Silencing the warning does not make a password safe to ship. The stand-in is as long, so offsets hold.
  const secrets = checkProject(
    rewritten(project, ({ text }) => text.replaceAll('millrace-ignore', 'millrace_ignore')),
  ).filter(({ code }) => code === 'plain-secret');
  return rewritten(project, (file) => {
    const edits = secrets
      .filter((secret) => secret.file === file.path)
      .flatMap((secret) => {
        const fix = secret.fixes?.().find((each) => each.edits.some((edit) => edit.file?.endsWith('.env')));
        if (!fix)
          throw new SetupError(
            `${placeOf(file, secret)}: Move this secret to .env, so that the build does not hold it.`,
          );
        return fix.edits.filter((edit) => edit.file === undefined);
      });
    const text = applyEdits(file.text, edits);
    if (privateKey.test(text))
      throw new SetupError(
        `${file.path} holds a private key. Put it in a file or in .env, so that the build does not hold it.`,
      );
    return text;
  });
}

export function holdsPrivateKey(text: string): boolean {
  return privateKey.test(text);
}
