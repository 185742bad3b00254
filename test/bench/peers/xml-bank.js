import { createServer } from 'node:http';

// Answers a charge in XML, inside a SOAP envelope if it came in one.
const server = createServer((request, response) => {
  let text = '';
  request.setEncoding('utf8').on('data', (chunk) => (text += chunk));
  request.on('end', () => {
    const field = (name) => text.slice(text.indexOf(`<${name}>`) + name.length + 2, text.indexOf(`</${name}>`));
    const result = `<result><status>APPROVED</status><reference>R-${field('account')}</reference><charged>${field('amount')}</charged></result>`;
    const body = text.includes('Envelope')
      ? `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>${result}</s:Body></s:Envelope>`
      : result;
    response.writeHead(200, { 'content-type': 'text/xml', 'content-length': body.length }).end(body);
  });
});
server.keepAliveTimeout = 60_000;
server.listen(0, '127.0.0.1', () => console.log(`ready http://127.0.0.1:${server.address().port}`));
