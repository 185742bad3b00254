import { lineEnd, nextLineStart } from './lines.ts';
import type { Span, TextEdit } from './span.ts';
import type { Collection, Layout, Member } from './yaml-layout.ts';
import { isLineDone, skipSpaces, skipTrivia, trimmedEnd } from './yaml-scan.ts';
import { depthUnderKey, type Written } from './yaml-write.ts';

/** A member and the collection that it is written in. */
export interface Place {
  readonly parent: Collection;
  readonly member: Member;
}

/** A new member in both styles. */
export interface NewMember {
  readonly flow: () => string;
  readonly lines: readonly string[];
}

const insertion = (at: number, text: string): TextEdit => ({ start: at, end: at, text });

/** Replaces a member's value. Its anchor, and a comment at the end of its first line, stay. */
export function replaceValue(layout: Layout, { parent, member }: Place, written: Written): TextEdit[] {
  const { text } = layout;
  const { value } = member;
  const mark = markOf(layout, member);
  const old = ownSpan(layout, member);
  const isEmpty = old.start === old.end;
  const hasColon = parent.kind === 'list' || text[member.mark - 1] === ':';
  const inline = (source: string) => [
    {
      start: old.start,
      end: old.end,
      text: `${hasColon ? '' : ':'}${isEmpty || (parent.kind === 'map' && old.start === mark) ? ' ' : ''}${source}`,
    },
  ];
  if (parent.style === 'flow') return inline(written.flow());
  const isBlock = old === value && value.style === 'block';
  if (written.head !== undefined && written.body.length === 0 && !isBlock) return inline(written.head);
  if (old === value && value.style === 'flow' && written.head === undefined && value.end - value.start > 2) {
    return inline(written.flow());
  }
  return replaceWithBlock(layout, { parent, member }, written);
}

export function replaceWithBlock(layout: Layout, { parent, member }: Place, written: Written): TextEdit[] {
  const { text } = layout;
  const mark = markOf(layout, member);
  const old = ownSpan(layout, member);
  const column = layout.column(member.start);
  const { end } = layout.extentOf(member);
  const lineDone = lineEnd(text, mark);
  const rest = isLineDone(text, mark) ? mark : Math.min(old.end, lineDone);
  const comment = text.slice(rest, lineDone).trimEnd();
  const isCompact = parent.kind === 'list' && written.head === undefined && mark === member.mark && comment === '';
  if (isCompact) return [{ start: mark, end, text: ` ${layout.from(written.body, column + 2)}` }];
  const depth = parent.kind === 'list' ? 2 : depthUnderKey(written, layout.indentation);
  const head = written.head === undefined ? '' : ` ${written.head}`;
  // Comments under a one-line value stay, unless they would become part of a block of text.
  const keepsBelow = old.end <= lineDone && written.head === undefined;
  return [
    {
      start: mark,
      end: keepsBelow ? lineDone : end,
      text: head + comment + layout.below(written.body, column + depth),
    },
  ];
}

/** A member's value, or the alias that stands for it. */
function ownSpan({ text }: Layout, { slot, value }: Member): Span {
  return text[slot.start] === '*' ? slot : value;
}

/** The end of a member's colon or dash, or of the anchor after it. */
function markOf({ text }: Layout, { slot, value, mark }: Member): number {
  if (slot === value || text[slot.start] !== '&') return mark;
  return slot.start + /^\S*/.exec(text.slice(slot.start, slot.end))![0].length;
}

export function insertMember(layout: Layout, parent: Collection, index: number, added: NewMember): TextEdit[] {
  const members = layout.membersOf(parent);
  if (parent.style === 'flow') return insertInFlow(layout, parent, members, index, added.flow());
  const column = layout.column(parent.start);
  const before = members[index - 1];
  if (before) return [insertion(layout.extentOf(before).end, layout.below(added.lines, column))];
  const { start } = layout.extentOf(members[0]!);
  return [insertion(start, layout.from(added.lines, column) + layout.eol + ' '.repeat(column))];
}

function insertInFlow(
  layout: Layout,
  parent: Collection,
  members: Member[],
  index: number,
  source: string,
): TextEdit[] {
  const { text } = layout;
  const neighbour = members[index] ?? members.at(-1);
  if (!neighbour) {
    const padding = parent.kind === 'map' ? ' ' : '';
    const isBlank = text.slice(parent.start + 1, parent.end - 1).trim() === '';
    return [
      { start: parent.start + 1, end: isBlank ? parent.end - 1 : parent.start + 1, text: padding + source + padding },
    ];
  }
  const hasOwnLine = layout.startsLine(neighbour.start);
  const gap = hasOwnLine ? layout.eol + ' '.repeat(layout.column(neighbour.start)) : ' ';
  if (index < members.length) return [insertion(neighbour.start, `${source},${gap}`)];
  if (hasOwnLine && text[skipSpaces(text, neighbour.end)] === '#') {
    return [insertion(neighbour.end, ','), insertion(lineEnd(text, neighbour.end), gap + source)];
  }
  return [insertion(neighbour.end, `,${gap}${source}`)];
}

/** `holder` is the member whose value the parent is. */
export function removeMember(
  layout: Layout,
  parent: Collection,
  index: number,
  holder: Member | undefined,
): TextEdit[] {
  const members = layout.membersOf(parent);
  if (parent.style === 'flow') return removeFromFlow(layout, parent, members, index);
  const { start, end } = layout.extentOf(members[index]!);
  const followsLine = layout.startsLine(start) && start > layout.column(start);
  if (members.length === 1) {
    const empty = parent.kind === 'list' ? '[]' : '{}';
    if (!holder || !followsLine) return [{ start, end, text: empty }];
    return [insertion(markOf(layout, holder), ` ${empty}`), { start: layout.lineBefore(start), end, text: '' }];
  }
  if (index === 0) return [{ start, end: skipBlank(layout.text, end), text: '' }];
  // A blank line that set the member apart goes with it.
  const above = layout.lineBefore(start);
  const isApart =
    layout.lineBefore(above) + layout.eol.length === above &&
    /^(?:\r?\n){2}|^\s*$/.test(layout.text.slice(end, end + 4));
  const from = isApart ? Math.max(layout.lineBefore(above), layout.extentOf(members[index - 1]!).end) : above;
  return [{ start: from, end, text: '' }];
}

function skipBlank(text: string, from: number): number {
  let at = from;
  while (at < text.length && text.charCodeAt(at) <= 32) at++;
  return at;
}

function removeFromFlow(layout: Layout, parent: Collection, members: Member[], index: number): TextEdit[] {
  const { text } = layout;
  const { start, end } = members[index]!;
  if (members.length === 1)
    return [{ start: parent.start, end: parent.end, text: parent.kind === 'list' ? '[]' : '{}' }];
  const next = skipTrivia(text, end);
  const afterComma = text[next] === ',' ? next + 1 : end;
  if (index < members.length - 1) {
    const ownsLine = layout.startsLine(start) && isLineDone(text, afterComma);
    return [{ start, end: skipBlank(text, ownsLine ? nextLineStart(text, afterComma) : afterComma), text: '' }];
  }
  const before = members[index - 1]!.end;
  const hasComment = text.slice(before, start).includes('#');
  if (!hasComment) return [{ start: before, end, text: '' }];
  return [{ start: isLineDone(text, afterComma) ? trimmedEnd(text, before, start) : start, end: afterComma, text: '' }];
}
