export function byId<Found extends Element = HTMLElement>(id: string): Found {
  return document.querySelector(`#${id}`) as Found;
}

/** Strings among the children become text, never markup. */
export function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(onClick: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  const made = element('button', '', ...children);
  made.addEventListener('click', onClick);
  return made;
}

/** `art` is SVG markup centred on (0,0). It is not escaped, so it must hold no text of the user's. */
export function icon(art: string, side = 100): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  made.setAttribute('viewBox', `${-side / 2} ${-side / 2} ${side} ${side}`);
  made.setAttribute('aria-hidden', 'true');
  made.innerHTML = art;
  return made;
}

export type Choice<Value> = [value: Value, label: string, art?: string];

/** Fills an element with buttons of which one is pressed at a time. */
export function offerChoices<Value extends string>(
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
