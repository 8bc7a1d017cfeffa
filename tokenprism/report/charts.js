const config = {
  background: "transparent",
  font: "system-ui, sans-serif",
  view: { stroke: null },
  title: { anchor: "start", fontSize: 14, offset: 12 },
  axis: { domain: false, ticks: false, gridColor: "#85858533", labelFontSize: 12, labelPadding: 6, titleFontWeight: 400 },
  legend: { labelFontSize: 12 },
};
for (const chart of document.querySelectorAll(".chart")) {
  const spec = JSON.parse(chart.firstChild.textContent);
  const size = { width: "container", autosize: { type: "fit-x", contains: "padding" } };
  // `ast` interprets expressions, which the page's policy would not let Vega compile.
  vegaEmbed(chart, { ...spec, ...size }, { config, actions: false, ast: true, renderer: "svg" });
}
