// Gives each chart that Charts.java describes the site's look. PrimeFaces calls it on the widget.
function styleChart() {
  const {data, options} = this.cfg.config;
  // Tones that can be read on the light page and on the dark one.
  const ink = '#7b888c', grid = {color: '#7b888c2e'};
  const tones = ['#14a394', '#e08a1e', '#5b8def', '#d6568c', '#8f9e2c', '#9b6fe0', '#c9553d', '#2fa8d5', '#a47b52', '#4cae4f', '#c9a400', '#6f7bd0'];
  const looks = {
    steps: {showLine: true, stepped: 'before', pointRadius: 3.5},
    curve: {showLine: true, pointRadius: 0, pointHitRadius: 8},
    dots: {pointRadius: 5, pointHoverRadius: 7},
    guide: {showLine: true, pointRadius: 0, pointHitRadius: 0, borderColor: ink, backgroundColor: ink, borderDash: [4, 4], borderWidth: 1},
  };
  data.datasets.forEach((series, at) =>
    Object.assign(series, {borderColor: tones[at], backgroundColor: tones[at], borderWidth: 2}, looks[series.look]));
  const axis = (text, ticks) => ({grid, ticks: {color: ink, maxTicksLimit: 6, maxRotation: 0, ...ticks}, title: {display: !!text, text, color: ink}});
  const logarithmic = options.across.type === 'logarithmic';
  Object.assign(options, {
    animation: false,
    maintainAspectRatio: false,
    scales: {
      x: {
        ...axis(options.across.text, logarithmic ? {callback: value => Number(value.toPrecision(2)).toLocaleString('en')} : {}),
        type: options.across.type,
        afterDataLimits: scale => logarithmic && Object.assign(scale, {min: scale.min / 1.25, max: scale.max * 1.25}),
        time: {minUnit: 'second', displayFormats: {second: 'HH:mm:ss', minute: 'HH:mm', hour: 'D MMM HH:mm', day: 'D MMM'}},
      },
      y: axis(options.up),
    },
    plugins: {
      legend: {position: 'bottom', labels: {color: ink, boxWidth: 10, boxHeight: 10}},
      tooltip: {displayColors: false, callbacks: {label: ({raw}) => `${raw.name}: ${raw.y.toFixed(4)}`}},
    },
  });
}
