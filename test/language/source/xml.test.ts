import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { applyEdits } from '../../../language/source/span.ts';
import { insertChildren, removeElement, setText } from '../../../language/source/xml-edit.ts';
import { parseXmlSource } from '../../../language/source/xml-parse.ts';
import { attributeOf, descendantOf, elementAt, spanInContent } from '../../../language/source/xml-tree.ts';

const slice = (text, { start, end }) => text.slice(start, end);

describe('the XML source tree', () => {
  it('gives the range of each element, attribute and content', () => {
    const text = `<?xml version="1.0"?>\r\n<!-- 😀 <b> -->\r\n<a  k = 'k="1"' x:k="&lt;"\r\n><b>one</b ><c /></a>`;
    const { root, problems } = parseXmlSource(text);
    assert.deepEqual(problems, []);
    assert.deepEqual(
      root.attributes.map((each) => [slice(text, each), each.value]),
      [
        [`k = 'k="1"'`, 'k="1"'],
        ['x:k="&lt;"', '<'],
      ],
    );
    assert.deepEqual(
      root.children.map((each) => [slice(text, each), text.slice(each.contentStart, each.contentEnd)]),
      [
        ['<b>one</b >', 'one'],
        ['<c />', ''],
      ],
    );
    assert.equal(elementAt(root, text.indexOf('one')).name, 'b');
    assert.equal(attributeOf(root, 'k').name, 'k');
  });

  it('resolves namespaces in their scope, and takes a prefix that is not declared', () => {
    const { root } = parseXmlSource('<a xmlns="u" xmlns:p="v"><p:b xmlns:p="w"/><p:b/><q:b/><b xmlns=""/></a>');
    assert.deepEqual(
      [root, ...root.children].map(({ namespace }) => namespace),
      ['u', 'w', 'v', '', ''],
    );
  });

  it('maps decoded text to its source', () => {
    const text = '<a>x&amp;&#x1F600;\r\n<!-- no --><![CDATA[<y>]]>end</a>';
    const { root } = parseXmlSource(text);
    const sourceOf = (part) =>
      slice(
        text,
        spanInContent(text, root, { start: root.text.indexOf(part), end: root.text.indexOf(part) + part.length }),
      );
    assert.deepEqual(['&', '😀', '<y>', 'end'].map(sourceOf), ['&amp;', '&#x1F600;', '<y>', 'end']);
  });

  const faults = [
    ['<a>\n<b>x«</c>»</a>', /Expected `<\/b>`.*line 2/],
    ['<a><b>?x=1«&»y=2</b><c>;</c></a>', /&amp;/],
    ['<a href="?x«&»y"/>', /&amp;/],
    ['<a><«b»>text', /ends before/],
    ['<a>«<!--» open</a>', /never closed/],
    ['<a/>\n«s»tray\n<!-- -->', /outside/],
    ['<a k=«v»/>', /unquoted/],
    ['<!DOCTYPE a [<!ENTITY e "big">]><a>«&e;»</a>', /no other is expanded/],
    [`${'<a>'.repeat(500)}<«b»>`, /nested more than 500/],
  ];
  for (const [marked, message] of faults) {
    it(`puts the fault of ${JSON.stringify(marked.slice(-45))} at its place`, () => {
      const [problem] = parseXmlSource(marked.replace(/[«»]/g, '')).problems;
      assert.deepEqual(
        [problem.code, problem.start, problem.end],
        ['xml-syntax', marked.indexOf('«'), marked.indexOf('»') - 1],
      );
      assert.match(problem.message, message);
    });
  }

  it('reports a place inside the text, whatever is cut out of it', () => {
    const whole = '<?xml version="1.0"?><a x="1&amp;"><!-- c --><b>t<![CDATA[d]]></b><c/></a>';
    const index = fc.nat(whole.length);
    const check = (from, to) => {
      const text = whole.slice(0, from) + whole.slice(to);
      for (const { start, end } of parseXmlSource(text).problems)
        assert.ok(0 <= start && start <= end && end <= text.length);
    };
    fc.assert(fc.property(index, index, check), { seed: 1, numRuns: 500 });
  });
});

describe('XML edits', () => {
  function edited(text, name, edit) {
    const document = parseXmlSource(text);
    return applyEdits(text, [edit(document, descendantOf(document.root, name) ?? document.root)]);
  }
  const add = (document, parent) =>
    insertChildren(document, parent, [{ name: 'n', content: [{ name: 'm', content: '1' }] }]);

  it('change only the value', () => {
    const set = (document, element) => setText(document, element, "it's <2>");
    assert.equal(edited('<a><b> <!-- why --> old\n</b></a>', 'b', set), "<a><b> <!-- why --> it's &lt;2&gt;\n</b></a>");
    assert.equal(edited('<a><b k="/" /></a>', 'b', set), `<a><b k="/">it's &lt;2&gt;</b></a>`);
  });

  it("add in the file's prefix, indentation and line ending", () => {
    assert.equal(
      edited('<p:a>\r\n\t<p:b/> <!-- b -->\r\n</p:a>', 'a', add),
      '<p:a>\r\n\t<p:b/> <!-- b -->\r\n\t<p:n>\r\n\t\t<p:m>1</p:m>\r\n\t</p:n>\r\n</p:a>',
    );
    assert.equal(edited('<a>\n  <b/>\n</a>', 'b', add), '<a>\n  <b>\n    <n>\n      <m>1</m>\n    </n>\n  </b>\n</a>');
    assert.equal(edited('<a><b/></a>', 'a', add), '<a><b/><n><m>1</m></n></a>');
  });

  it('remove the lines that an element has to itself', () => {
    assert.equal(edited('<a>\n  <b>\n  </b>\n  <c/>\n</a>', 'b', removeElement), '<a>\n  <c/>\n</a>');
    assert.equal(edited('<a>\n  <b/><c/>\n</a>', 'b', removeElement), '<a>\n  <c/>\n</a>');
  });

  it('write any text so that it reads back', () => {
    const value = fc.string({ unit: fc.constantFrom(...'a&<>]"\'\r\n\té😀') }).map((text) => text.trim());
    const check = (old, text) => {
      const after = edited(`<a>${old}</a>`, 'b', (document, element) => setText(document, element, text));
      assert.equal(parseXmlSource(after).root.children[0].text, text);
    };
    fc.assert(fc.property(fc.constantFrom('<b/>', '<b></b>', '<b>x&amp;</b>', '<b><![CDATA[x]]></b>'), value, check), {
      seed: 1,
    });
  });
});
