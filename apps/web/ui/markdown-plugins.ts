/** Where Steward's Markdown differs from the standard. */
import remarkGfm from 'remark-gfm';

type Node = {
  type: string;
  value?: string;
  identifier?: string;
  children?: Node[];
  position?: { start: { offset?: number }; end: { offset?: number } };
};

const HOLDS_BLOCKS = ['root', 'blockquote', 'listItem', 'footnoteDefinition'];
const REFERENCES: Record<string, string> = {
  linkReference: 'definition',
  imageReference: 'definition',
  footnoteReference: 'footnoteDefinition',
};
const DEFINITIONS = Object.values(REFERENCES);

const allIn = (node: Node): Node[] => [node, ...(node.children ?? []).flatMap(allIn)];

/** An agent reads the source. So HTML, and a definition that nothing uses, are shown as they were written. */
function showSource(root: Node, source: { toString(): string }): void {
  const nodes = allIn(root);
  const used = new Set(nodes.map(({ type, identifier }) => `${REFERENCES[type]} ${identifier}`));
  for (const parent of nodes) {
    parent.children &&= parent.children.map((child) => {
      const { type, identifier, value, position } = child;
      // Only the first definition of a name counts.
      const unused = DEFINITIONS.includes(type) && !used.delete(`${type} ${identifier}`);
      if (type !== 'html' && !unused) return child;
      const text = { type: 'text', value: value ?? String(source).slice(position?.start.offset, position?.end.offset) };
      return HOLDS_BLOCKS.includes(parent.type) ? { type: 'paragraph', children: [text] } : text;
    });
  }
}

/** As in a comment on GitHub, a new line is a new line. */
function breakLines(root: Node): void {
  for (const parent of allIn(root)) {
    parent.children &&= parent.children.flatMap((child) => {
      if (child.type !== 'text' || !child.value?.includes('\n')) return child;
      return child.value
        .split('\n')
        .flatMap((value) => [{ type: 'break' }, { type: 'text', value }])
        .slice(1);
    });
  }
}

export const PLUGINS = [remarkGfm, () => showSource, () => breakLines];
