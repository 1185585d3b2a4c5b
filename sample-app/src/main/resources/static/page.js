const DEFAULT_TIMEOUT_MILLIS = 30_000;

export const getElement = (id) => document.getElementById(id);

export function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function createRow(properties, ...cells) {
  return createElement("tr", properties, ...cells.map((content) => createElement("td", {}, content)));
}

/** A failed request. Its message is written for the user, and never contains text from the response. */
export class RequestError extends Error {
  constructor(message, { status, invalidFields = [], cause }) {
    super(message, { cause });
    this.status = status;
    this.invalidFields = invalidFields;
  }
}

/** Sends a GET, or a POST if `body` is given. Returns the parsed response and the URL in its Link header. */
export async function requestJson(url, { body, timeoutMillis = DEFAULT_TIMEOUT_MILLIS } = {}) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(url, { ...post, signal: AbortSignal.timeout(timeoutMillis) }).catch((cause) => {
    throw new RequestError("The server did not respond.", { cause });
  });
  const json = await response.json().catch(() => null); // A proxy's error page is not JSON.
  if (!response.ok) {
    throw new RequestError(`The server reported an error (HTTP ${response.status}).`,
      { status: response.status, invalidFields: json?.invalidFields });
  }
  if (json === null) {
    throw new RequestError("The server's response could not be read.", { status: response.status });
  }
  return { body: json, nextPageUrl: response.headers.get("Link")?.match(/<(.+)>/)[1] };
}

/** Runs `action` unless `button` is still busy. It sets aria-disabled, because a disabled button loses the focus. */
export async function runUnlessBusy(button, action) {
  if (button.ariaDisabled) {
    return;
  }
  button.ariaDisabled = "true";
  try {
    await action();
  } finally {
    button.ariaDisabled = null;
  }
}

/** Makes a double click or a held Enter key in `container` act once, even if the request has already finished. */
export function ignoreRepeatedActivation(container) {
  container.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("button")) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, { capture: true });
  container.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") {
      event.preventDefault();
    }
  });
}
