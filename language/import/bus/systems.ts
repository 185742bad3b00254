import { routeKey } from '../../rules/model/topics.ts';
import type { Draft } from '../draft.ts';
import { Names } from '../names.ts';
import { comment, literal, withComment, type YamlFields } from '../yaml.ts';
import { Untranslatable, type Element } from './element.ts';
import { decoded, guardedQuery } from './secrets.ts';

/** A broker or database of the original. Its fields are templates. */
export interface Server {
  readonly type: string;
  readonly url: string;
  readonly username?: string | undefined;
  readonly password?: string | undefined;
  readonly remark?: string | undefined;
}

export const methods = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];

/** ActiveMQ, by the URL that its Java client takes. That may hold the account too. */
export function activeMq(brokerUrl: string, username?: string, password?: string): Server {
  const [, scheme, host = 'localhost'] = /\b(tcp|nio|ssl):\/\/((?:\$\{[^}]*\}|[\w.-])+)/.exec(brokerUrl) ?? [];
  const option = (name: string) => {
    const value = new RegExp(`[?&]jms\\.${name}=([^&)]+)`).exec(brokerUrl)?.[1];
    return value && literal(decoded(value));
  };
  return {
    type: 'activemq',
    username: username || option('userName'),
    password: password || option('password'),
    url: scheme === 'ssl' ? `stomp+ssl://${host}:61612` : `stomp://${host.replace('127.0.0.1', 'localhost')}:61613`,
    remark: `Millrace speaks STOMP to ActiveMQ, not OpenWire. Check the ${scheme ? 'port' : 'host and port'} of the broker's STOMP connector.`,
  };
}

export function databaseAt(jdbcUrl: string): Server | undefined {
  const [, kind, address] = /^jdbc:(mysql|mariadb|postgresql):(\/\/[^?;]*)/.exec(jdbcUrl.trim()) ?? [];
  const type = kind === 'postgresql' ? 'postgres' : 'mysql';
  const option = (name: string) => new RegExp(`[?&;]${name}=([^&;]*)`).exec(jdbcUrl)?.[1];
  return kind ? { type, url: `${type}:${address}`, username: option('user'), password: option('password') } : undefined;
}

/** The connectors of the project. Brokers and databases are embedded, and the environment `original` has the real ones. */
export class Systems {
  readonly #draft: Draft;
  readonly #names = new Names(['api', 'broker', 'db']);
  readonly #known = new Map<string, string>();
  readonly #defaults = new Set<string>();
  readonly #routes = new Set<string>();

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  /** Like `broker` and `database`, it gives the `connector` field: undefined for the default one. */
  listener(at: Element, port: string | number, isSecure = false): string | undefined {
    return this.#connector(`listener ${port}`, `listener ${port}`, 'api', (name) => {
      const remarks = [
        'Only this machine can call. Add `host: 0.0.0.0` to let others in.',
        ...(isSecure
          ? [
              this.#draft.note(
                at.place,
                'The original listens with TLS. Add `tls`, with its certificate and key as PEM.',
              ),
            ]
          : []),
      ];
      this.#draft.connectors[name] = { [comment]: remarks.join('\n'), type: 'listener', port };
    });
  }

  /** Claims a route. It is false if another flow has it. */
  claimRoute(connector: string | undefined, method: string, path: string): boolean {
    const { size } = this.#routes;
    return this.#routes.add(`${method} ${routeKey({ connector: connector ?? 'api', method, path })}`).size > size;
  }

  broker(at: Element, title: string, server: Server | undefined): string | undefined {
    return this.#server(at, title, server, 'broker', 'embedded');
  }

  /** For queues that the original kept to itself. */
  localBroker(): string | undefined {
    return this.#connector('local', 'local', undefined, (name) => {
      this.#draft.connectors[name] = {
        [comment]: 'Queues that were inside the original. Here they survive a restart.',
        type: 'embedded',
      };
    });
  }

  database(at: Element, title: string, server: Server | undefined): string | undefined {
    return this.#server(at, title, server, 'db', 'sqlite');
  }

  /** A `file`, `ftp` or `sftp` connector. */
  folder(server: Server): string {
    const { type, url, username } = server;
    return this.#connector(`${type} ${url} ${username}`, type === 'file' ? 'files' : type, undefined, (name) => {
      this.#draft.connectors[name] = this.#settings(name, server);
    })!;
  }

  /** An `http` connector. `url` is a template, and may hold a user and password. */
  service(title: string, url: string, account?: Pick<Server, 'username' | 'password'>): string {
    const [, scheme, user, secret, rest] = /^(\w+:\/\/)(?:([^/:@]*):([^/@]*)@)?([^]*)$/.exec(url) ?? [];
    const base = scheme ? scheme + rest! : url;
    if (!base.includes('${') && !(/^https?:/i.test(base) && URL.canParse(base)))
      throw new Untranslatable('an address that is not HTTP');
    const { username = user && decoded(user), password = secret && decoded(secret) } = account ?? {};
    return this.#connector(`${base} ${username}`, title, undefined, (name) => {
      if (username)
        this.#draft.auth[name] = {
          type: 'basic',
          username,
          password: this.#hidden(`${name} password`, password ?? ''),
        };
      this.#draft.connectors[name] = { type: 'http', url: base, auth: username ? name : undefined };
    })!;
  }

  /** An embedded database, in every environment, for what the original's server kept by itself. */
  ownDatabase(title: string, init: string): string {
    const declare = (name: string) => void (this.#draft.connectors[name] = { type: 'sqlite', init });
    return this.#connector(`own ${title}`, title, undefined, declare)!;
  }

  /** The fields of an `http` step for a whole URL, as a template. */
  address(url: string, title?: string, account?: Pick<Server, 'username' | 'password'>): YamlFields {
    const hidden = guardedQuery(this.#draft, url.trim());
    const [, origin, path] = /^(https?:\/\/[^/?$]+)([/?][^]*)?$/i.exec(hidden) ?? [];
    if (!origin && /^(?:\$\{|https?:.*\$\{)/i.test(hidden)) return { url: hidden };
    if (!origin) throw new Untranslatable('an address that is not HTTP');
    const host =
      URL.parse(origin)
        ?.hostname.replace(/^(?:www|api)\./, '')
        .split('.')[0] ?? '';
    return {
      connector: this.service(title ?? (/^(?:localhost|\d*)$/.test(host) ? 'backend' : host), origin, account),
      path,
    };
  }

  #server(at: Element, title: string, server: Server | undefined, usual: string, standIn: string): string | undefined {
    return this.#connector(`${usual} ${server?.url ?? title}`, title, usual, (name) => {
      const remark = server
        ? standIn === 'sqlite'
          ? 'An empty SQLite database stands in. Give it tables with `init`, or use `--env original`.'
          : undefined
        : this.#draft.note(
            at.place,
            `No connector is known for ${title}, so an embedded one stands in for it in every environment.`,
          );
      if (name !== usual || remark) this.#draft.connectors[name] = withComment({ type: standIn }, remark);
      if (!server) return;
      this.#draft.environment('original', '`--env original` uses the brokers and databases of the original.')[name] =
        withComment(this.#settings(name, server), server.remark && this.#draft.note(at.place, server.remark));
    });
  }

  #settings(name: string, { type, url, username, password }: Server): YamlFields {
    return {
      type,
      url,
      hostKey: type === 'sftp' ? `\${${this.#draft.secret(`${name} host key`)}}` : undefined,
      username: username || undefined,
      password: password ? this.#hidden(`${name} password`, password) : undefined,
    };
  }

  #connector(
    key: string,
    title: string,
    usual: string | undefined,
    declare: (name: string) => void,
  ): string | undefined {
    let name = this.#known.get(key);
    if (name === undefined) {
      name = usual && !this.#defaults.has(usual) ? usual : this.#names.take(title, 'connector');
      this.#defaults.add(name);
      this.#known.set(key, name);
      declare(name);
    }
    return name === usual ? undefined : name;
  }

  /** A template for a secret, which reads .env unless it has an expression already. */
  #hidden(name: string, written: string): string {
    const text = written.replaceAll('$${', '${');
    return literal(text) === written ? `\${${this.#draft.secret(name, text)}}` : written;
  }
}
