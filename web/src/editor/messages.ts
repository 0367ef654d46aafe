// The recipe's mistake and its warnings: marked in the editor, and listed below it.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import { computed, effect } from "@preact/signals-core";

import { find, make, prose } from "../dom";
import type { Problem } from "../engine/world";
import { problem, scene } from "../scene";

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
  for (const { summary, help, file, line, from, to } of found ? [] : checked.diagnostics)
    all.push({ ...common, summary, help, place: { file, line, from, to } });
  for (const summary of checked.fileWarnings) all.push({ ...common, summary, help: null });
  return all;
}

function goTo(editor: EditorView, anchor: number): void {
  editor.focus();
  editor.dispatch({ selection: { anchor }, scrollIntoView: true });
}

export function showMessages(editor: EditorView): void {
  const panel = find("#messages", HTMLElement);
  // A scene is made for every frame of a moving recipe. As text, the messages change only when they differ.
  const asText = computed(() => JSON.stringify(messages()));
  effect(() => {
    const paragraphs: HTMLElement[] = [];
    const marks: Diagnostic[] = [];
    for (const { severity, summary, help, place, text } of JSON.parse(asText.value) as Message[]) {
      const message = help === null ? summary : `${summary}: ${help}`;
      const where = place?.file ? `${place.file}, line` : "Line";
      const title = place ? `${where} ${String(place.line)}` : severity === "error" ? "Error" : undefined;
      const heading = title === undefined ? [] : [make(place ? "button" : "strong", {}, title), " "];
      const paragraph = make("p", { className: severity }, ...heading, ...prose(message));
      paragraph.addEventListener("click", () => {
        if (place && text === editor.state.doc.toString()) goTo(editor, place.from);
      });
      paragraphs.push(paragraph);
      if (place && text === editor.state.doc.toString()) {
        const renderMessage = () => make("span", {}, ...prose(message));
        marks.push({ from: place.from, to: place.to, severity, message, renderMessage });
      }
    }
    panel.replaceChildren(...paragraphs);
    // On a phone, the messages take their room from the text, which may push the caret out of view.
    editor.dispatch(setDiagnostics(editor.state, marks), { scrollIntoView: editor.hasFocus });
  });
}
