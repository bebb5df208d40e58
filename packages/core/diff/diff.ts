/** A card's change, as its runner reads it when someone looks. */

export const DIFF_LIMITS = {
  /** Files past this are counted, not listed. */
  files: 1000,
  fileBytes: 5 * 1024 * 1024,
  fileLines: 20_000,
  /** Past these two, a file is listed, and its lines are fetched by themselves. */
  lines: 50_000,
  chars: 4_000_000,
  lineChars: 2000,
  pathChars: 4096,
  comments: 100,
  quoteChars: 200,
} as const;

export const FILE_CHANGES = ['added', 'deleted', 'modified', 'renamed'] as const;
export const FILE_FLAGS = ['test', 'ci'] as const;
export type FileFlag = (typeof FILE_FLAGS)[number];
/** Why a file comes without its lines. `later` is for one that fits by itself, but not with the rest. */
export const OMISSIONS = ['binary', 'too_large', 'later', 'repository'] as const;

export type DiffLine = {
  sign: '+' | '-' | ' ';
  text: string;
  /** How many characters were cut from its end. */
  cut?: number;
  /** It ends the file, with no newline. */
  unended?: boolean;
};

export type Hunk = { oldStart: number; newStart: number; heading: string; lines: DiffLine[] };

export type DiffFile = {
  path: string;
  /** Null unless it was renamed. */
  oldPath: string | null;
  change: (typeof FILE_CHANGES)[number];
  /** Git's, such as 100644. Null on the side where the file does not exist. */
  oldMode: string | null;
  newMode: string | null;
  added: number;
  removed: number;
  flag: FileFlag | null;
  omitted: (typeof OMISSIONS)[number] | null;
  hunks: Hunk[];
};

/** What was read: the commit that `finish` pinned, the folder as it is now, or the branch of a folder that is gone. */
export const DIFF_SOURCES = ['candidate', 'worktree', 'branch'] as const;

export type Diff = {
  source: (typeof DIFF_SOURCES)[number];
  /** The merge base. */
  base: { branch: string; commit: string };
  commit: string;
  /** Whether it holds changes beyond `commit`. */
  uncommitted: boolean;
  /** The id of all that was read, which changes when any of it does. */
  tree: string;
  files: DiffFile[];
  unlisted: number;
  /** Shows it on the host, without these limits. */
  command: string;
};

/** What prints as nothing or as a plain space, or reorders the text around it. A tab is none of these. */
const INVISIBLE =
  /((?![\t ]|(?<=\p{Emoji})\uFE0F(?![\uFE00-\uFE0F])|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D(?=\p{Extended_Pictographic}))[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

/** Visible text at the even places, and one invisible character at each odd one. */
export const splitAtInvisible = (text: string): string[] => text.split(INVISIBLE);

export const nameCharacter = (character: string): string =>
  `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;

export const spellInvisible = (text: string): string =>
  splitAtInvisible(text)
    .map((part, index) => (index % 2 === 1 ? `<${nameCharacter(part)}>` : part))
    .join('');

/** The start of a text, without half a character at its end. */
export const startOf = (text: string, maxChars: number): string =>
  text.length <= maxChars ? text : text.slice(0, maxChars).replace(/\p{Surrogate}$/u, '');
