// Completion and hover help, from the engine's function descriptors.

import {
  type Completion,
  type CompletionSource,
  autocompletion,
  closeCompletion,
  selectedCompletion,
  selectedCompletionIndex,
} from "@codemirror/autocomplete";
import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap } from "@codemirror/view";
import type { FunctionInfo } from "fractile";

import { make, prose } from "../dom";
import * as work from "../work/state";
import { COMMENT_OR_STRING, NAME, withoutComments } from "../work/text";
import { GIVEN, KEYWORDS } from "./language";

type Parameter = FunctionInfo["parameters"][number];
type Reference = ReadonlyMap<string, FunctionInfo>;

/** How far back an open call is looked for. */
const LOOK_BACK = 4000;

const pattern = (source: string, flags = ""): RegExp =>
  new RegExp(source.replaceAll("NAME", NAME), `u${flags}`);
const CALL_OR_BRACKET = pattern(String.raw`(\.?NAME)\s*\(|[()[\]]`, "g");
const DEFINITION = pattern(String.raw`(?:^|[;{])\s*(?:fn\s+(NAME)|(?:param\s+)?(NAME)\s*=(?!=))`, "gm");
const OPEN_FUNCTION = pattern(
  String.raw`(?:^|[;\n])[ \t]*fn\s+NAME\s*\(([^)]*)\)\s*=[^;\n]*(\n[ \t][^;\n]*)*$`,
);
const USE = pattern(String.raw`(?:^|;)\s*use\s*["'](?:[^"']*[/\\])?([^"']*)["'](?:[ \t]+as\s+(NAME))?`, "gm");
const ALIAS = pattern(String.raw`(NAME)$`);
const WORD = pattern(String.raw`\.?NAME|\.(?<![\d.]\.)`);
const NAMED_STRING = pattern(String.raw`(NAME)\s*:\s*["'][^"']*$`);

interface Surroundings {
  /** The built-in whose brackets are open. */
  call: FunctionInfo | undefined;
  /** The comment or string that is open, from its first character. */
  open: string | undefined;
  code: string;
}

function surroundings(state: EditorState, at: number, reference: Reference): Surroundings {
  const text = state.sliceDoc(state.doc.lineAt(Math.max(0, at - LOOK_BACK)).from, at);
  const last = [...text.matchAll(COMMENT_OR_STRING)].at(-1);
  const isOpen = last && last.index + last[0].length === text.length && !/^(["']).*\1$/.test(last[0]);
  const code = text.replace(COMMENT_OR_STRING, "");
  const calls: string[] = [];
  for (const [bracket, name] of code.matchAll(CALL_OR_BRACKET)) {
    if (")]".includes(bracket)) calls.pop();
    else calls.push(name ?? "");
  }
  return { call: reference.get(calls.at(-1) ?? ""), open: isOpen ? last[0] : undefined, code };
}

function card(title: string, ...paragraphs: string[]): HTMLElement {
  const body = paragraphs.map((text) => make("p", {}, ...prose(text)));
  return make("div", { className: "help" }, make("h4", {}, title), ...body);
}

function functionCard({ signature, summary, gives }: FunctionInfo): HTMLElement {
  return card(signature, summary, `Gives ${gives}.`);
}

function parameterCard({ name, summary, accepts, default: value }: Parameter): HTMLElement {
  return card(value === null ? name : `${name}: ${value}`, summary, `Takes ${accepts}.`);
}

/** The names that a text defines, with each after `lead`. */
function definedIn(text: string, lead = ""): Completion[] {
  return [...text.replace(COMMENT_OR_STRING, "").matchAll(DEFINITION)].map(([, fn, name]) => ({
    label: lead + (fn ?? name ?? ""),
    type: fn ? "function" : "variable",
    boost: 1,
  }));
}

/** Each file that a text uses: its alias, if it has one, and its own text without what its blocks hold. */
function usesOf(text: string): { alias: string | undefined; text: string }[] {
  const library = new Map(Object.entries(work.library.peek()));
  return [...withoutComments(text).matchAll(USE)].map(([, file = "", alias]) => ({
    alias,
    text: withoutClosedBlocks(library.get(file) ?? ""),
  }));
}

function withoutClosedBlocks(text: string): string {
  const shorter = text.replace(COMMENT_OR_STRING, "").replace(/\{[^{}]*\}/g, "");
  return shorter.length < text.length ? withoutClosedBlocks(shorter) : text;
}

/** The names that the recipe has defined or brought in before a position, and the parameters of a `fn` that is being typed. */
function ownNames(before: string, code: string): Completion[] {
  const parameters = OPEN_FUNCTION.exec(code)?.[1]?.match(pattern("NAME", "g")) ?? [];
  return [
    ...usesOf(before).flatMap(({ alias, text }) =>
      alias ? [{ label: alias, type: "namespace", boost: 1 }] : definedIn(text),
    ),
    ...definedIn(withoutClosedBlocks(before)),
    ...parameters.map((label) => ({ label, type: "variable", boost: 3 })),
  ];
}

function completions(reference: Reference): CompletionSource {
  const offer = (info: FunctionInfo): Completion => ({
    label: info.name,
    type: info.name.startsWith(".") ? "property" : "function",
    info: () => functionCard(info),
  });
  const builtIn = [...reference.values()].map(offer);
  const members = builtIn.filter(({ type }) => type === "property");
  const globals = [
    ...builtIn.filter(({ type }) => type === "function"),
    ...[...GIVEN].map(([label, text]) => ({ label, type: "constant", info: () => card(label, text) })),
    ...KEYWORDS.map((label) => ({ label, type: "keyword" })),
  ];
  return (context) => {
    const { state, pos } = context;
    const { call, open, code } = surroundings(state, pos, reference);
    const parameters = call?.parameters ?? [];
    if (open?.startsWith("#")) return null;
    if (open !== undefined) {
      const named = NAMED_STRING.exec(state.sliceDoc(state.doc.lineAt(pos).from, pos))?.[1];
      const meant = parameters.filter(({ name }) => named === undefined || name === named);
      const options = meant.flatMap(({ choices }) => choices).map((label) => ({ label, type: "enum" }));
      return { from: pos - open.length + 1, options };
    }
    const word = context.matchBefore(WORD);
    const opensCall = call !== undefined && code.endsWith("(");
    if (!word && !context.explicit && !opensCall) return null;
    const [from, typed] = [word?.from ?? pos, word?.text ?? ""];
    if (/\d/.test(state.sliceDoc(from - 1, from)) && !typed.startsWith(".")) return null;
    if (typed.startsWith(".")) {
      const receiver = ALIAS.exec(code.slice(0, code.length - typed.length))?.[1];
      const file = usesOf(state.sliceDoc(0, pos)).find(
        ({ alias }) => alias !== undefined && alias === receiver,
      );
      return { from, options: file ? definedIn(file.text, ".") : members };
    }

    const startsArgument = /[(,]\s*$/.test(code.slice(0, code.length - typed.length));
    const labels = (startsArgument ? parameters : []).map((parameter, index) => ({
      label: `${parameter.name}:`,
      sortText: String(index).padStart(2, "0"),
      apply: `${parameter.name}: `,
      type: "property",
      boost: 2,
      info: () => parameterCard(parameter),
    }));
    if (!word && !context.explicit) return { from, options: labels };
    // A statement cannot use its own name, so its line counts only up to its last `;`.
    const line = state.doc.lineAt(pos);
    const statement = line.from + state.sliceDoc(line.from, pos).lastIndexOf(";") + 1;
    return { from, options: [...labels, ...ownNames(state.sliceDoc(0, statement), code), ...globals] };
  };
}

function hover(reference: Reference): Extension {
  return hoverTooltip(
    ({ state }, at) => {
      const word = state.wordAt(at);
      if (!word) return null;
      const { call, open, code } = surroundings(state, word.from, reference);
      if (open !== undefined) return null;
      const [name, after] = [
        state.sliceDoc(word.from, word.to),
        state.sliceDoc(word.to, word.to + 8).trimStart(),
      ];
      const parameter = after.startsWith(":")
        ? call?.parameters.find((other) => other.name === name)
        : undefined;
      const info = reference.get(code.endsWith(".") ? `.${name}` : after.startsWith("(") ? name : "");
      const given = GIVEN.get(name);
      const dom = parameter
        ? parameterCard(parameter)
        : info
          ? functionCard(info)
          : given && card(name, given);
      return dom ? { pos: word.from, end: word.to, above: true, create: () => ({ dom }) } : null;
    },
    { hideOnChange: true },
  );
}

/** Enter after a name that is typed in full ends the line. So does Enter after a bracket, unless an offer was chosen. */
function dropFinished(editor: EditorView): boolean {
  const [label, { head }] = [selectedCompletion(editor.state)?.label, editor.state.selection.main];
  const before = editor.state.sliceDoc(editor.state.doc.lineAt(head).from, head);
  if (
    label &&
    (before.endsWith(label) || (before.endsWith("(") && selectedCompletionIndex(editor.state) === 0))
  )
    closeCompletion(editor);
  return false;
}

export function help(functions: FunctionInfo[]): Extension {
  const reference = new Map(functions.map((info) => [info.name, info]));
  return [
    Prec.highest(keymap.of([{ key: "Enter", run: dropFinished }])),
    autocompletion({ override: [completions(reference)], icons: false }),
    hover(reference),
  ];
}
