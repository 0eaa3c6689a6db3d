// The two charts of the operations view. Chart.js comes with the admin's theme.

const UNITS = [["d", 86_400], ["h", 3_600], ["min", 60], ["s", 1]];

function draw(canvas, type, labels, series, style, unit = "") {
  if (!canvas) return;
  const colour = (name) => style.getPropertyValue(name);
  const datasets = series
    .filter(([, data]) => data)
    .map(([label, data, name]) => {
      // Chart.js cannot work out a hover colour from oklch().
      const uses = ["backgroundColor", "borderColor", "hoverBackgroundColor", "hoverBorderColor"];
      return { label, data, ...Object.fromEntries(uses.map((use) => [use, colour(name)])) };
    });
  const ticks = { color: colour("--tr-muted"), font: { family: style.fontFamily, size: 11 }, maxRotation: 0 };
  const withUnit = (number) => `${number.toLocaleString("en", { maximumFractionDigits: 1 })} ${unit}`.trim();
  const chart = Chart.getChart(canvas) ?? new Chart(canvas, { type, options: { maintainAspectRatio: false } });
  chart.data = { labels, datasets };
  chart.options = {
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: "index", intersect: false },
    elements: { bar: { borderRadius: 2 }, line: { borderWidth: 2 }, point: { radius: 1.5 } },
    plugins: {
      legend: { display: false },
      tooltip: { callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${raw === null ? "–" : withUnit(raw)}` } },
    },
    scales: {
      x: { grid: { display: false }, border: { color: colour("--tr-line") }, ticks: { ...ticks, maxTicksLimit: 6 } },
      y: {
        beginAtZero: true,
        suggestedMax: 1,
        grid: { color: colour("--tr-line") },
        border: { display: false },
        ticks: { ...ticks, maxTicksLimit: 5, precision: 0, callback: withUnit },
      },
    },
  };
  chart.update();
}

export function drawCharts(root) {
  const source = document.getElementById("activity-data");
  if (!source) return;
  const { labels, arrivals, assignments, median_wait: median = [], slow_wait: slow = [] } = JSON.parse(source.textContent);
  const style = getComputedStyle(root);
  const flow = [["Arrived", arrivals, "--op-first"], ["Assigned or offered", assignments, "--op-second"]];
  draw(document.getElementById("flow-chart"), "bar", labels, flow, style);

  const [unit, size] = UNITS.find(([, seconds]) => Math.max(...slow) >= 3 * seconds) ?? UNITS.at(-1);
  const scaled = (waits) => waits.map((seconds) => seconds && seconds / size);
  const waits = [["Median", scaled(median), "--op-second"], ["Nine in ten", scaled(slow), "--op-third"]];
  draw(document.getElementById("wait-chart"), "line", labels, waits, style, unit);
}
