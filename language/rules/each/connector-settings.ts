import { spanOf } from '../../flow/model.ts';
import type { Rule } from '../rule.ts';

/** Settings that would keep a connector from opening. */
export const connectorSettings: Rule = {
  file({ file, report }) {
    for (const { value: connector } of (file.kind !== 'test' && file.model?.connectors) || []) {
      const url = connector.type === 'http' ? connector.url : undefined;
      if (url !== undefined && !url.includes('${') && !(/^https?:\/\//i.test(url) && URL.canParse(url))) {
        report(
          'invalid-value',
          spanOf(connector, 'url'),
          '`url` takes a whole URL that starts with http:// or https://.',
        );
      }
      const tls = 'tls' in connector ? connector.tls : undefined;
      if (!tls || tls.$incomplete || !(tls.cert || tls.key || connector.type === 'listener')) continue;
      const lacking = (['cert', 'key'] as const).find((field) => !tls[field]);
      if (lacking)
        report('missing-field', spanOf(tls), `Add \`${lacking}\`: a certificate is presented together with its key.`);
    }
  },
};
