// The pieces of an answer that are not lines of text: Markdown, outputs, pictures and files.

import { button, count, el, rendered } from "./dom.js";
import { get } from "./server.js";

const address = (name) => `attachments/${name}`;

// Pictures are made once for each screen, so that they stay as the marker has turned them.
export function block(part, title, screen, id) {
  screen.blocks ??= new Map();
  const key = JSON.stringify([id, part.html, part.attachment]);
  if (!screen.blocks.has(key)) screen.blocks.set(key, make(part, title));
  return screen.blocks.get(key);
}

function make(part, title) {
  if (part.kind === "picture") {
    return framed(el("img", { src: address(part.attachment), alt: "A picture from the answer" }));
  }
  if (part.attachment) return file(part, title);
  const element = rendered("div.prose", part.html);
  for (const image of element.querySelectorAll("img[src]")) {
    image.replaceWith(framed(image.cloneNode()));
  }
  if (!element.textContent.trim()) {
    element.append(el("i.soft", {}, "This shows nothing without a script. Press t to read it."));
  }
  return element;
}

function file(part, title) {
  const suffix = part.attachment.match(/\..*/)?.[0] ?? "";
  const href = `${address(part.attachment)}?${new URLSearchParams({ as: part.name || title + suffix })}`;
  const element = el("div.file", {},
    el("p", {}, el("a", { href, download: "" }, `Download ${part.name || `the ${suffix} file`}`)));
  if (part.kind !== "PDF") return element;
  const status = el("p.soft", {}, "Drawing its pages…");
  element.append(status);
  get("pages", { id: part.attachment }).then(({ pages, most }) => {
    status.textContent = !pages.length ? "It cannot be shown here, so download it."
      : pages.length === most ? `Only its first ${most} pages are shown here.`
      : count(pages.length, "page");
    element.append(...pages.map((page, number) =>
      framed(el("img", { src: address(page), alt: `Page ${number + 1}` }))));
  }, (error) => (status.textContent = error.message));
  return element;
}

function framed(image) {
  const turn = () => {
    const old = frame.lastChild;
    const [width, height] = [old.naturalHeight ?? old.height, old.naturalWidth ?? old.width];
    const turned = el("canvas", { width, height, onclick: enlarge });
    const pen = turned.getContext("2d");
    pen.setTransform(0, 1, -1, 0, width, 0);
    pen.drawImage(old, 0, 0, height, width);
    old.replaceWith(turned);
  };
  // A popover is drawn above everything, and Escape closes it.
  const enlarge = () => {
    if (frame.popover) return frame.hidePopover();
    frame.popover = "auto";
    frame.showPopover();
  };
  const tools = el("span.tools", {}, button("Turn", turn, "turn"), button("Enlarge", enlarge, "enlarge"));
  const frame = el("span.picture", {}, tools, Object.assign(image, { onclick: enlarge }));
  frame.ontoggle = (event) => event.newState === "closed" && (frame.popover = null);
  return frame;
}

// A key acts on the enlarged picture, or else on the first that is mostly in view.
function press(tool) {
  const frames = [...document.querySelectorAll(".picture")];
  const middle = (frame) => frame.getBoundingClientRect().top + frame.offsetHeight / 2;
  const frame = frames.find((one) => one.popover) ?? frames.find((one) => middle(one) > 0);
  frame?.querySelector(tool).click();
}

export const pictureKeys = { r: () => press(".turn"), e: () => press(".enlarge") };
