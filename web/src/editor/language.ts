// Highlighting.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

import { NAME } from "../work/text";

export const KEYWORDS = ["param", "view", "fn", "use", "as", "version", "in", "and", "or", "not"];

export const GIVEN = new Map([
  ["x", "The position, eastwards."],
  ["y", "The position, northwards."],
  ["z", "The position, upwards."],
  ["t", "The time, in seconds of play."],
  ["pixel", "The step between samples."],
  ["pi", "Half a turn, in radians."],
  ["tau", "A whole turn, in radians."],
]);

const LEADING_NAME = new RegExp(`^${NAME}`, "u");

export const language = StreamLanguage.define({
  name: "fractile",
  languageData: { commentTokens: { line: "#" } },
  token(stream) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^("[^"]*"?|'[^']*'?)/)) return "string";
    if (stream.match("..")) return "operator";
    if (stream.match(/^(\d[\d_]*(\.(?!\.)\d*)?|\.\d+)(e[+-]?\d+)?/i)) return "number";
    const isMember = stream.eat(".") !== undefined;
    if (stream.match(LEADING_NAME)) {
      if (isMember) return "variableName.function";
      if (KEYWORDS.includes(stream.current())) return "keyword";
      if (stream.match(/^\s*:/, false)) return "labelName";
      if (stream.match(/^\s*\(/, false)) return "variableName.function";
      if (stream.match(/^\s*=(?!=)/, false)) return "variableName.definition";
      return GIVEN.has(stream.current()) ? "atom" : "variableName";
    }
    if (!isMember) stream.next();
    return "operator";
  },
});

export const highlighting = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.comment, class: "code-comment" },
    { tag: tags.string, class: "code-string" },
    { tag: [tags.number, tags.atom], class: "code-number" },
    { tag: tags.keyword, class: "code-keyword" },
    { tag: tags.function(tags.variableName), class: "code-function" },
    { tag: tags.definition(tags.variableName), class: "code-definition" },
    { tag: [tags.labelName, tags.operator], class: "code-quiet" },
  ]),
);
