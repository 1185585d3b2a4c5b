import { createElement } from "./page.js";

// Ids are kept as strings or BigInts, because a Number would round them.
const MAX_AUTO_INCREMENT_KEY = 2147483647n;

export const isSnowflakeId = (id) => BigInt(id) > MAX_AUTO_INCREMENT_KEY;

function renderField(name, bits, value) {
  const cells = [...bits].map((bit) => createElement("span", { className: bit === "1" ? "set" : "" }, bit));
  const field = createElement("div", { className: "field" },
    createElement("div", { className: "bits" }, ...cells), name, createElement("strong", {}, value));
  field.style.setProperty("--colour", `var(--${name}, var(--muted))`);
  return field;
}

function renderSnowflakeFields(bits, layout) {
  const fields = [renderField("sign", bits[0], "")];
  let offset = 1;
  for (const name of ["time", "datacenter", "machine", "sequence"].filter((field) => layout[`${field}Bits`] > 0)) {
    const fieldBits = bits.slice(offset, offset + layout[`${name}Bits`]);
    const number = parseInt(fieldBits, 2);
    const value = name === "time" ? new Date(Date.parse(layout.epoch) + number).toISOString() : String(number);
    fields.push(renderField(name, fieldBits, value));
    offset += fieldBits.length;
  }
  return fields;
}

/** Returns an element that shows the 64 bits of `id`, split into the fields of `layout`. */
export function renderIdDetails(id, layout) {
  const bits = BigInt(id).toString(2).padStart(64, "0");
  const fields = isSnowflakeId(id) ? renderSnowflakeFields(bits, layout) : [renderField("counter", bits, id)];
  const explanation = isSnowflakeId(id)
    ? "The time comes first, so ids sort by age. Datacenter and machine identify the instance that generated the id."
    : "This key is from the auto-increment counter. It contains no time, and sorts below every Snowflake id.";
  return createElement("div", { className: "id-details" },
    createElement("div", { className: "fields" }, ...fields), createElement("p", {}, explanation));
}
