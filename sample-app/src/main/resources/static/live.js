import { createElement, createRow, getElement, requestJson } from "./page.js";

const CHART_SECONDS = 60;
const POLL_TIMEOUT_MILLIS = 5000;
const samples = [];
const formatNumber = (number) => number.toLocaleString("en");

async function getJson(url) {
  return (await requestJson(url, { timeoutMillis: POLL_TIMEOUT_MILLIS })).body;
}

// Each poll is scheduled after the previous one has finished, so that requests do not queue up on a slow node.
async function poll(refresh, intervalMillis, errorElement) {
  if (!document.hidden) {
    try {
      errorElement.textContent = (await refresh()) ?? "";
    } catch (error) {
      errorElement.textContent = `These figures are out of date. ${error.message}`;
    }
  }
  setTimeout(() => poll(refresh, intervalMillis, errorElement), intervalMillis);
}

// Rounds `number` up to 1, 2 or 5 times a power of ten.
function roundUpAxisMax(number) {
  const power = 10 ** Math.floor(Math.log10(number));
  return [1, 2, 5, 10].map((factor) => factor * power).find((candidate) => candidate >= number);
}

// A bar chart, so that a second without a response appears as a gap.
function drawChart(now) {
  const axisMax = roundUpAxisMax(Math.max(10, ...samples.map((sample) => sample.rate)));
  getElement("rate-axis-max").textContent = formatNumber(axisMax);
  getElement("rate-chart").replaceChildren(...samples.map(({ time, rate }) => {
    const bar = createElement("span", { title: `${formatNumber(rate)} ids per second` });
    bar.style.right = `${(now - time) / 10 / CHART_SECONDS}%`;
    bar.style.height = `${100 * rate / axisMax}%`;
    return bar;
  }));
}

async function refreshRate() {
  const status = await getJson("/api/v1/id/status");
  const now = performance.now();
  const previous = samples.at(-1);
  const total = status.ids_generated_total;
  // The difference of the totals counts every id between two polls. It is invalid after a restart or on another replica.
  const worker = `${status.datacenter_id}/${status.machine_id}`;
  const rate = previous?.worker === worker && total >= previous.total
    ? Math.round((total - previous.total) * 1000 / (now - previous.time))
    : status.ids_generated_last_sec;
  samples.push({ time: now, rate, total, worker });
  samples.splice(0, samples.findIndex((sample) => now - sample.time < (CHART_SECONDS - 1) * 1000));
  getElement("rate").textContent = formatNumber(rate);
  getElement("total").textContent = formatNumber(total);
  getElement("clock").textContent = status.clock_status.replace("_", " ");
  drawChart(now);
}

function renderLease(lease, isLocal) {
  return createRow({ ariaCurrent: isLocal ? "true" : null },
    `${lease.worker}${isLocal ? " (this node)" : ""}`,
    createElement("span", { className: `tag ${lease.state}` }, lease.state),
    lease.host,
    new Date(lease.heartbeatAt).toLocaleTimeString());
}

/** Returns an error message if the node has no list of leases. */
async function refreshFleet() {
  const { node, leases = [], freeWorkers, poolSize, problem } = await getJson("/actuator/idgen");
  const isLocal = (lease) => (node.workers ?? [node.worker]).includes(lease.worker);
  const getSortKey = (lease) => (isLocal(lease) ? -1 : ["held", "database", "expired", "released"].indexOf(lease.state));
  getElement("workers").replaceChildren(
    ...leases.toSorted((a, b) => getSortKey(a) - getSortKey(b)).map((lease) => renderLease(lease, isLocal(lease))));
  getElement("free").textContent = problem ? "" : `${formatNumber(freeWorkers)} of ${formatNumber(poolSize)} free`;
  return problem && "The list of workers is not available. Open /actuator/idgen to see why.";
}

getElement("burst").onclick = async () => {
  getElement("burst-error").textContent = "";
  try {
    await requestJson("/api/v1/id/generate/batch", { body: { count: 1000 } });
  } catch (error) {
    getElement("burst-error").textContent = `The ids could not be generated. ${error.message}`;
  }
};

poll(refreshRate, 1000, getElement("rate-error"));
poll(refreshFleet, 3000, getElement("fleet-error"));
