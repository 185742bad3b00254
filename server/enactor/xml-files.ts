import { URI, Utils } from 'vscode-uri';
import { diagramOf, loneProject, type ReadFile } from '../../language/enactor/project-estate.ts';
import { isDiagram } from '../../language/enactor/read.ts';
import { enactorKindOf, isXmlPath } from '../../language/enactor/recognise.ts';
import { folderOf } from '../../language/project/membership.ts';
import type { Project } from '../../language/project/project.ts';
import { canonical, readText } from '../workspace/disk.ts';
import { Document } from '../workspace/document.ts';

/** The XML files that projects and open diagrams have asked for. No other is ever read from the disk or parsed. */
export class XmlFiles {
  readonly #opened: (path: string) => Document | undefined;
  /** Undefined for one that is not there. */
  readonly #closed = new Map<string, Document | undefined>();
  #lone = new WeakMap<Document, Project | undefined>();

  constructor(opened: (path: string) => Document | undefined) {
    this.#opened = opened;
  }

  closed(path: string): Document | undefined {
    return this.#closed.get(path);
  }

  readerIn(folder: string): ReadFile {
    return (relative) => {
      const isAbsolute = /^(?:[a-z]:)?[\\/]/i.test(relative);
      const uri = isAbsolute
        ? URI.file(relative)
        : Utils.joinPath(URI.parse(folder || 'untitled:'), relative.replaceAll('\\', '/'));
      return this.#read(canonical(uri.toString()));
    };
  }

  /** An open diagram as a project by itself. */
  loneProjectOf(document: Document): Project | undefined {
    if (!this.#lone.has(document)) {
      const looksRight = isXmlPath(document.path) && enactorKindOf(document.text) === 'diagram';
      this.#lone.set(
        document,
        looksRight && isDiagram(diagramOf(document))
          ? loneProject(document, this.readerIn(folderOf(document.path)))
          : undefined,
      );
    }
    return this.#lone.get(document);
  }

  /** Hears that a file or a folder has changed. Says whether that may matter to a diagram. */
  forget(path: string): boolean {
    const stale = [...this.#closed.keys()].filter((each) => each === path || each.startsWith(`${path}/`));
    for (const each of stale) this.#closed.delete(each);
    if (stale.length > 0) this.#lone = new WeakMap();
    return stale.length > 0;
  }

  #read(path: string): Document | undefined {
    const opened = this.#opened(path);
    // An open one is noted too, so that `forget` knows that it is wanted.
    if (!this.#closed.has(path)) {
      const text = opened ? undefined : readText(path);
      this.#closed.set(path, text === undefined ? undefined : new Document(path, text));
    }
    return opened ?? this.#closed.get(path);
  }
}
