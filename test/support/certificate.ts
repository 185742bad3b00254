import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { provide } from '../../scripts/setup/needs.ts';
import { need } from '../needs/openssl.ts';
import { temporaryFolder } from './temporary.ts';

/** A new self-signed certificate and its key, in PEM. `names` is its subjectAltName. */
export function selfSigned(names: string): { cert: string; key: string } {
  provide(need);
  const cwd = temporaryFolder();
  const kind = '-x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout key.pem -out cert.pem';
  const subject = ['-subj', '/CN=localhost', '-addext', `subjectAltName=${names}`];
  execFileSync('openssl', ['req', ...kind.split(' '), ...subject], { cwd, stdio: 'pipe' });
  const read = (name: string) => readFileSync(path.join(cwd, name), 'utf8');
  return { cert: read('cert.pem'), key: read('key.pem') };
}
