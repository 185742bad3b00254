import { Uri, type Webview } from 'vscode';

/** The page may load the extension's own script and styles, and nothing else. Images are for the PNG export. */
export function pageFor(webview: Webview, folder: Uri): string {
  const nonce = crypto.randomUUID();
  const url = (file: string) => webview.asWebviewUri(Uri.joinPath(folder, file)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Millrace diagram</title>
    <link rel="stylesheet" href="${url('diagram.css')}">
  </head>
  <body><div id="root"></div><script nonce="${nonce}" src="${url('diagram.js')}"></script></body>
</html>`;
}
