import { isSnowflakeId, renderIdDetails } from "./id-details.js";
import { createElement, createRow, getElement, ignoreRepeatedActivation, requestJson, runUnlessBusy } from "./page.js";

const form = getElement("order-form");
const orderRows = getElement("orders");
const olderButton = getElement("older");
const retryButton = getElement("retry");
let layout;
let olderPageUrl;
// Incremented whenever the list is reloaded, so that responses for an earlier list are discarded.
let listVersion = 0;

function showLatestId(id) {
  if (layout) {
    getElement("latest-id").textContent = id;
    getElement("latest-details").replaceChildren(renderIdDetails(id, layout));
    getElement("latest").hidden = false;
  }
}

/** Opens or closes the details in a row directly below the order, and scrolls them into view. */
function toggleDetails(button, id) {
  const row = button.closest("tr");
  const expand = button.ariaExpanded === "false";
  button.ariaExpanded = String(expand);
  if (expand) {
    row.after(createElement("tr", { className: "details" },
      createElement("td", { colSpan: row.cells.length }, renderIdDetails(id, layout))));
    row.nextElementSibling.scrollIntoView({ block: "nearest" });
  } else {
    row.nextElementSibling.remove();
  }
}

function renderOrder(order) {
  const keyType = isSnowflakeId(order.id) ? "snowflake" : "auto-increment";
  const button = createElement("button", { className: "id", ariaExpanded: "false" }, order.id);
  button.onclick = () => toggleDetails(button, order.id);
  return createRow({ className: "order" },
    button,
    createElement("span", { className: `tag ${keyType}` }, keyType),
    order.customer,
    order.lines.map((line) => `${line.quantity} × ${line.item}`).join(", "));
}

/** Returns the orders at `url`, or null if the request failed or the list was reloaded in the meantime. */
async function loadPage(url, failureMessage) {
  const requestedVersion = listVersion;
  try {
    layout ??= (await requestJson("/layout")).body;
    const page = await requestJson(url);
    if (requestedVersion !== listVersion) {
      return null;
    }
    getElement("list-error").textContent = "";
    retryButton.hidden = true;
    olderPageUrl = page.nextPageUrl;
    olderButton.hidden = !olderPageUrl;
    return page.body;
  } catch (error) {
    if (requestedVersion === listVersion) {
      getElement("list-error").textContent = `${failureMessage} ${error.message}`;
      retryButton.hidden = false;
    }
    return null;
  }
}

async function reloadOrders() {
  listVersion++;
  olderButton.hidden = true;
  const orders = await loadPage("/orders", "The list could not be updated.");
  if (orders) {
    orderRows.replaceChildren(...orders.map(renderOrder));
    if (orders.length > 0 && getElement("latest").hidden) {
      showLatestId(orders[0].id);
    }
  }
  return orders;
}

async function appendOlderOrders() {
  const hadFocus = document.activeElement === olderButton;
  const rows = (await loadPage(olderPageUrl, "The older orders could not be loaded."))?.map(renderOrder) ?? [];
  orderRows.append(...rows);
  // The new rows push the button off screen, and the last page hides it. Leave the focus alone if the user moved it.
  if (hadFocus && [olderButton, document.body].includes(document.activeElement)) {
    rows[0]?.querySelector("button").focus();
  }
}

// After any other failure, such as a timeout or a proxy's 502, the order may still have been saved.
const isRejection = (error) => error.status >= 400 && error.status < 500;

function showOrderError(error) {
  const invalidInputs = [...form.elements].filter((input) => error.invalidFields.includes(input.name));
  invalidInputs.forEach((input) => { input.ariaInvalid = "true"; });
  invalidInputs[0]?.focus();
  const outcome = isRejection(error)
    ? "The order was not placed."
    : "The order could not be confirmed, so check the list before you place it again.";
  const reason = invalidInputs.map((input) => input.dataset.errorMessage).join(" ") || error.message;
  getElement("order-error").textContent = `${outcome} ${reason}`;
}

async function placeOrder() {
  getElement("order-status").textContent = "";
  getElement("order-error").textContent = "";
  [...form.elements].forEach((input) => { input.ariaInvalid = null; });
  const fields = Object.fromEntries(new FormData(form));
  try {
    const { body: order } = await requestJson("/orders", { body: { ...fields, quantity: Number(fields.quantity) } });
    getElement("order-status").textContent = `Order ${order.id} was placed.`;
    showLatestId(order.id);
    getElement("latest").scrollIntoView({ block: "nearest" });
  } catch (error) {
    showOrderError(error);
    if (isRejection(error)) {
      return;
    }
  }
  reloadOrders();
}

ignoreRepeatedActivation(form);
ignoreRepeatedActivation(getElement("order-list"));
form.onsubmit = (event) => {
  event.preventDefault();
  runUnlessBusy(form.querySelector("button"), placeOrder);
};
olderButton.onclick = () => runUnlessBusy(olderButton, appendOlderOrders);
retryButton.onclick = () => runUnlessBusy(retryButton, async () => {
  if (await reloadOrders()) {
    orderRows.querySelector("button")?.focus();
  }
});

reloadOrders();
