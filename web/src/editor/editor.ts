// The recipe's editor, with its mistakes and warnings shown in place.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { StateEffect } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, tooltips } from "@codemirror/view";
import { computed, effect } from "@preact/signals-core";

import { find, make, prose } from "../dom";
import { desk } from "../engine/pools";
import type { Problem } from "../engine/world";
import { report } from "../notice";
import { problem, scene } from "../scene";
import * as state from "../state";
import { help } from "./help";
import { highlighting, language } from "./language";

/** The pause in typing after which the recipe is checked. */
const SETTLE_MS = 120;

export function startEditor(): void {
  let settling: number | undefined;
  const editor = new EditorView({
    parent: find("#editor", HTMLElement),
    doc: state.recipe.value,
    extensions: [
      language,
      highlighting,
      lineNumbers(),
      highlightSpecialChars(),
      highlightSelectionMatches(),
      history(),
      bracketMatching(),
      closeBrackets(),
      tooltips({ parent: document.body }),
      keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap]),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.lineWrapping,
      EditorView.darkTheme.of(true),
      EditorView.contentAttributes.of({ "aria-label": "Recipe" }),
      EditorView.updateListener.of(({ docChanged }) => {
        if (!docChanged) return;
        clearTimeout(settling);
        settling = setTimeout(() => (state.recipe.value = editor.state.doc.toString()), SETTLE_MS);
      }),
    ],
  });

  effect(() => {
    const [insert, isFirst] = [state.recipe.value, state.opened.value === 0];
    if (isFirst || insert === editor.state.doc.toString()) return;
    const changes = { from: 0, to: editor.state.doc.length, insert };
    editor.dispatch({
      changes,
      annotations: isolateHistory.of("full"),
      effects: EditorView.scrollIntoView(0),
    });
  });

  showMessages(editor);
  desk
    .run((engine) => engine.functions())
    .then((functions) => {
      editor.dispatch({ effects: StateEffect.appendConfig.of(help(functions)) });
    }, report);
}

/** A mistake or a warning. Its place, if it has one, is in `text`. */
interface Message extends Problem {
  severity: "error" | "warning";
  text: string;
}

/** The mistake, if there is one, and then the warnings. */
function messages(): Message[] {
  const [found, checked] = [problem.value, scene.value];
  const all: Message[] = found ? [{ ...found, severity: "error" }] : [];
  if (!checked) return all;
  const common = { severity: "warning", text: checked.world.text } as const;
  // While there is a mistake, the scene is of an older text, whose lines may have moved.
  for (const { summary, help, line, from, to } of found ? [] : checked.diagnostics)
    all.push({ ...common, summary, help, place: { line, from, to } });
  for (const summary of checked.fileWarnings) all.push({ ...common, summary, help: null });
  return all;
}

function showMessages(editor: EditorView): void {
  const panel = find("#messages", HTMLElement);
  // A scene is made for every frame of a moving recipe. As text, the messages change only when they differ.
  const asText = computed(() => JSON.stringify(messages()));
  effect(() => {
    const paragraphs: HTMLElement[] = [];
    const marks: Diagnostic[] = [];
    for (const { severity, summary, help, place, text } of JSON.parse(asText.value) as Message[]) {
      const message = help === null ? summary : `${summary}: ${help}`;
      const title = place ? `Line ${String(place.line)}` : severity === "error" ? "Error" : undefined;
      const heading = title === undefined ? [] : [make("strong", {}, title), " "];
      paragraphs.push(make("p", { className: severity }, ...heading, ...prose(message)));
      if (place && text === editor.state.doc.toString()) {
        const renderMessage = () => make("span", {}, ...prose(message));
        marks.push({ from: place.from, to: place.to, severity, message, renderMessage });
      }
    }
    panel.replaceChildren(...paragraphs);
    editor.dispatch(setDiagnostics(editor.state, marks));
  });
}
