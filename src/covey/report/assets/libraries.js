// The libraries wait in the page, packed, so that the first screen does not wait for them.
const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", () => setTimeout(resolve)));

async function unpacked(id) {
  await parsed;
  const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return URL.createObjectURL(await new Response(stream, { headers: { "Content-Type": "text/javascript" } }).blob());
}

function once(load) {
  let loading;
  return () => (loading ??= load());
}

const chartLibrary = once(async () => {
  const src = await unpacked("charts");
  await new Promise((onload) => document.head.append(h("script", { src, onload })));
  Bokeh.logger.set_level("error");
  return Bokeh;
});
const tableLibrary = once(async () => (await import(await unpacked("tables"))).jQuery.fn.dataTable);
