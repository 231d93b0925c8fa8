// Makes an element's children match new HTML while touching as little as it can,
// so that focus, selection, scrolling and half-typed text outlive an update.
// An element with an id is only ever matched to itself: a row that moves takes
// its buttons with it. One marked data-own is looked after by a script.

export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(element, template.content);
}

// A form's id property is hidden by its field of that name.
const idOf = (node) => node.getAttribute?.("id");

function morphChildren(old, fresh) {
  const wanted = new Set([...fresh.children].map((child) => idOf(child)));
  const byID = new Map();
  for (const child of [...old.children].filter((child) => idOf(child))) {
    if (wanted.has(idOf(child))) byID.set(idOf(child), child);
    else child.remove();
  }
  let next = old.firstChild;
  for (const node of [...fresh.childNodes]) {
    const match = idOf(node) ? byID.get(idOf(node)) : nextAlike(next, node);
    if (!match) {
      old.insertBefore(node, next);
      continue;
    }
    while (next && next !== match && !idOf(next)) next = drop(next);
    if (next === match) next = match.nextSibling;
    else old.insertBefore(match, next);
    morphNode(match, node);
  }
  while (next) next = drop(next);
}

function nextAlike(candidate, node) {
  if (node.nodeType === Node.ELEMENT_NODE && candidate?.nodeType === Node.TEXT_NODE) candidate = candidate.nextSibling;
  return candidate && !idOf(candidate) && candidate.nodeName === node.nodeName ? candidate : null;
}

function drop(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function morphNode(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-own")) return;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}
