export function byId<Found extends Element = HTMLElement>(id: string): Found {
  return document.querySelector(`#${id}`) as Found;
}

/** Strings among the children become text, never markup. */
export function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const node = document.createElement(name);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export function button(onClick: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  const node = element('button', '', ...children);
  node.addEventListener('click', onClick);
  return node;
}

/** `art` is SVG markup centred on (0,0). It is not escaped, so it must hold no text of the user's. */
export function icon(art: string, side = 100): SVGElement {
  const node = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  node.setAttribute('viewBox', `${-side / 2} ${-side / 2} ${side} ${side}`);
  node.setAttribute('aria-hidden', 'true');
  node.innerHTML = art;
  return node;
}

export type Choice<Value> = [value: Value, label: string, art?: string];

/** Fills an element with buttons of which one is pressed at a time. */
export function toggleGroup<Value extends string>(
  group: HTMLElement,
  choices: Choice<Value>[],
  chosen: Value,
  onChoose: (value: Value) => void,
): void {
  const buttons = choices.map(([value, label, art]) => {
    const choice = button(
      () => {
        for (const other of buttons) other.setAttribute('aria-pressed', String(other === choice));
        onChoose(value);
      },
      art ? icon(art) : label,
    );
    if (art) choice.title = label;
    choice.setAttribute('aria-pressed', String(value === chosen));
    return choice;
  });
  group.replaceChildren(...buttons);
}

/** A button that is `disabled` would lose the focus. */
export function enable(ids: string[], isEnabled: boolean): void {
  for (const id of ids) byId(id).setAttribute('aria-disabled', String(!isEnabled));
}

/** Scrolls a list to one of its items, if that is out of view. `scrollIntoView` would move the whole page too. */
export function reveal(list: HTMLElement, item: HTMLElement): void {
  const [outer, inner] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    list.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  if (inner.left < outer.left || inner.right > outer.right)
    list.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
}
