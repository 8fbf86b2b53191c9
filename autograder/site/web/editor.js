// The editor: CodeMirror, with a mark on the failing line.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

const STUB = /# TODO\n\s*raise NotImplementedError/;
const fromElsewhere = Annotation.define();
const markLine = StateEffect.define();
const failingLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged }) {
    const place = effects.find((effect) => effect.is(markLine))?.value;
    if (place >= 0) return Decoration.set(Decoration.line({ class: "failing" }).range(place));
    return docChanged || place < 0 ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});
// The classes of the lessons' code, so that both have the same colours.
const colours = tagHighlighter([
  { tag: [tags.keyword, tags.bool, tags.null], class: "hl-k" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.className], class: "hl-nf" },
  { tag: tags.string, class: "string" },
  { tag: tags.number, class: "hl-m" },
  { tag: tags.comment, class: "hl-c" },
]);

// Several lines may come as typed text, as from dictation. CodeMirror would read them back from the
// page, and lose a line break far away, where the part of the file that it has drawn begins.
function insertLines({ inputType, data, cancelable }, view) {
  if (!(inputType === "insertText" && cancelable && data?.length > 1 && data.includes("\n"))) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: "input.paste", scrollIntoView: true });
  return true;
}

export class Editor {
  constructor(parent, { onEdit, onMove }) {
    this.view = new EditorView({ parent });
    this.extensions = [
      keymap.of([{ key: "Mod-Enter", run: () => true }, indentWithTab]), // the page checks on it
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      [python(), indentUnit.of("    "), indentOnInput(), syntaxHighlighting(colours), failingLine],
      [history(), lineNumbers(), highlightActiveLineGutter(), bracketMatching(), closeBrackets()],
      EditorView.lineWrapping,
      // Someone who is only tabbing through must not indent the code, so Tab waits for another key.
      EditorView.domEventObservers({
        focus: (_, view) => view.setTabFocusMode(1e9),
        click: (_, view) => view.setTabFocusMode(false),
      }),
      EditorView.domEventHandlers({ beforeinput: insertLines }),
      EditorView.contentAttributes.of({ "aria-label": "Your code. Press Escape and then Tab to leave." }),
      EditorView.updateListener.of(({ docChanged, selectionSet, transactions, state }) => {
        if (transactions.some((step) => step.annotation(fromElsewhere))) return;
        if (docChanged) onEdit(state.doc.toString());
        if (selectionSet) onMove(state.selection.main.head);
      }),
    ];
  }

  get text() {
    return this.view.state.doc.toString();
  }

  open(text) {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
  }

  // Changes only the part that differs, so that the cursor stays where it is. It can be undone.
  show(text) {
    const old = this.text;
    const most = Math.min(old.length, text.length);
    let [from, back] = [0, 0];
    while (from < most && old[from] === text[from]) from++;
    while (back < most - from && old.at(-1 - back) === text.at(-1 - back)) back++;
    const changes = { from, to: old.length - back, insert: text.slice(from, text.length - back) };
    this.view.dispatch({ changes, annotations: fromElsewhere.of(true) });
  }

  // Where each of an exercise's definitions starts and ends.
  places({ definition, members }) {
    const text = this.text;
    const find = (start, end, from) => {
      const found = text.slice(from).match(new RegExp(`^${start}.*\\n?(?:(?!${end}).*\\n?)*`, "m"));
      return found && { from: from + found.index, to: from + found.index + found[0].length, text: found[0] };
    };
    const whole = find(`(?:(?:def|class) +${definition}\\b|${definition} *[:=])`, "[\\w@]", 0);
    if (!whole) return [];
    const methods = members.map((name) => find(`[ \\t]+def +${name}\\b`, " {0,4}[\\w@]", whole.from)).filter(Boolean);
    return methods.length ? methods : [whole];
  }

  isBlank(exercise) {
    return this.places(exercise).some(({ text }) => STUB.test(text));
  }

  // Scrolls to an exercise. Its stub is selected, so that typing replaces it.
  goTo(exercise) {
    const [place] = this.places(exercise);
    if (!place) return;
    const stub = place.text.match(STUB);
    const anchor = place.from + (stub ? stub.index : place.text.trimEnd().length);
    this.view.dispatch({
      selection: { anchor, head: anchor + (stub?.[0].length ?? 0) },
      effects: EditorView.scrollIntoView(place.from, { y: "start", yMargin: 14 }),
      annotations: fromElsewhere.of(true),
    });
  }

  mark(line) {
    const { doc } = this.view.state;
    const place = line > 0 && line <= doc.lines ? doc.line(line).from : -1;
    const effects = place < 0 ? [] : [EditorView.scrollIntoView(place, { yMargin: 30 })];
    this.view.dispatch({ effects: [markLine.of(place), ...effects] });
  }
}
