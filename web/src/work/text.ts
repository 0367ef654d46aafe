// What can be read from a recipe's text without the engine, and so also while the text has a mistake.

/** The source of a pattern, for the `u` flag. */
export const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;

export const COMMENT_OR_STRING = /#.*|["“”][^"“”\n]*["“”]?|['‘’][^'‘’\n]*['‘’]?/g;

const PARAM = new RegExp(String.raw`(?<![\p{L}\p{N}_])param\s+(${NAME})\s*=([^;\n]*)`, "gu");

const OPERAND = new RegExp(String.raw`${NAME}|(\d[\d_]*(\.\d+)?|\.\d+)(e[+-]?\d+)?|"[^"]*"|'[^']*'`, "u");
const TOKEN = new RegExp(String.raw`${OPERAND.source}|\S`, "gu");

export function withoutComments(text: string): string {
  return text.replace(COMMENT_OR_STRING, (found) => (found.startsWith("#") ? "" : found));
}

/** All that follows each param's `=`, by the param's name. */
export function declarations(text: string): Map<string, string> {
  return new Map([...withoutComments(text).matchAll(PARAM)].map(([, name = "", rest = ""]) => [name, rest]));
}

/** The expression that a text starts with. It ends where no operator follows, even if the `in` there is half typed. */
function firstExpression(text: string): string {
  const tokens = text.match(TOKEN) ?? [];
  const isWhole = (token = ""): boolean => token === ")" || OPERAND.test(token);
  const isCall = (before = ""): boolean => /^[\p{L}_]/u.test(before);
  const startsAnother = (token: string, at: number): boolean =>
    isWhole(tokens[at - 1]) && (OPERAND.test(token) || (token === "(" && !isCall(tokens[at - 1])));
  const end = tokens.findIndex(startsAnother);
  return tokens.slice(0, end < 0 ? undefined : end).join("");
}

/** The text of each param's default, without white space. */
export function declaredDefaults(text: string): Map<string, string> {
  return new Map([...declarations(text)].map(([name, rest]) => [name, firstExpression(rest)]));
}

/** The first line of the recipe's `view`, without white space. */
export function viewStatement(text: string): string | undefined {
  return /(?<![\p{L}\p{N}_])view\s*\([^;\n]*/u.exec(withoutComments(text))?.[0].replace(/\s/g, "");
}

export function mentionsTime(text: string): boolean {
  return /(?<![\p{L}\p{N}_])t(?![\p{L}\p{N}_])/u.test(text.replace(COMMENT_OR_STRING, ""));
}

const stemOf = (file: string): string => file.replace(/(\.aux\.xml|\.[^.]*)$/i, "");

/** The names of the files that the text's strings could stand for. A browser knows only the last part of a path. */
export function namedFiles(text: string): Set<string> {
  const strings = [...text.matchAll(COMMENT_OR_STRING)].filter(([found]) => !found.startsWith("#"));
  return new Set(strings.map(([string]) => string.slice(1, -1).split(/[/\\]/).at(-1) ?? ""));
}

/** Whether a file says where another lies on the Earth, as `hill.prj` does for `hill.asc`. */
export function isSidecar(file: string): boolean {
  return /\.(prj|pgw|pngw|wld|aux\.xml)$/i.test(file);
}

/** The files that the text names, with their sidecars. */
export function usedFiles<T>(text: string, files: Record<string, T>): Record<string, T> {
  const named = namedFiles(text);
  const stems = new Set([...named].flatMap((file) => [file, stemOf(file)]));
  const isUsed = ([file]: [string, T]): boolean =>
    named.has(file) || (isSidecar(file) && stems.has(stemOf(file)));
  return Object.fromEntries(Object.entries(files).filter(isUsed));
}

/** How many characters two texts share at their starts, and then at their ends. */
export function sharedEnds(first: string, second: string): [start: number, end: number] {
  const most = Math.min(first.length, second.length);
  let start = 0;
  while (start < most && first[start] === second[start]) start++;
  let end = 0;
  while (start + end < most && first.at(-1 - end) === second.at(-1 - end)) end++;
  return [start, end];
}
