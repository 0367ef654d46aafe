// The recipe's editor, with its mistakes shown in place.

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

function showMessages(editor: EditorView): void {
  const panel = find("#messages", HTMLElement);
  const warnings = computed(() => scene.value?.warnings.join("\n") ?? "");
  effect(() => {
    const found = problem.value;
    const lines = warnings.value.split("\n").filter((line) => line !== "");
    const messages = lines.map((line) => make("p", { className: "warning" }, ...prose(line)));
    const marks: Diagnostic[] = [];
    if (found) {
      const { place, summary, help } = found;
      const message = help === null ? summary : `${summary}: ${help}`;
      const title = make("strong", {}, place ? `Line ${String(place.line)}` : "Error");
      messages.unshift(make("p", { className: "error" }, title, " ", ...prose(message)));
      if (place && found.text === editor.state.doc.toString()) {
        const renderMessage = () => make("span", {}, ...prose(message));
        marks.push({ from: place.from, to: place.to, severity: "error", message, renderMessage });
      }
    }
    panel.replaceChildren(...messages);
    editor.dispatch(setDiagnostics(editor.state, marks));
  });
}
